"""Boiling a sentence model down to a table of vectors."""
