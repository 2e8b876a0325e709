"""Word senses: inducing them from a corpus, and telling them apart in a text."""
