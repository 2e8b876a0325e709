"""Turning corpora into vectors."""
