"""Vectors with fewer dimensions, and a measure of what they lost."""
