"""Word embeddings: fast, reproducible, and made for pipes."""
