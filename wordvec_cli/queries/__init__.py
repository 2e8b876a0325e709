"""Questions asked of vectors."""
