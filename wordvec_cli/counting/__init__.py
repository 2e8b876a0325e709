"""Counting words and their contexts."""
