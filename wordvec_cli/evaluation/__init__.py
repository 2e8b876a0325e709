"""Scoring vectors on test sets."""
