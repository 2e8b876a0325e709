"""The one place where files and pipes are opened."""
