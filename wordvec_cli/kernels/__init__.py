"""Compiled loops. None checks bounds, so callers validate every id and size first."""
