"""The types that every layer shares, on numpy alone."""
