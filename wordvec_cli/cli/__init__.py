"""The `wv` command line."""
