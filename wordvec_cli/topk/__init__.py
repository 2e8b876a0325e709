"""The exact top-k search that every command uses."""
