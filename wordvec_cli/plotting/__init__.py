"""Pictures of vectors: a page to explore, and figures to print."""
