"""wv's own files, and other tools'."""
