"""Joining two vector spaces, and what that makes possible: translation and drift."""
