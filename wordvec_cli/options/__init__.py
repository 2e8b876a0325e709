"""Options, each declared once for the command line and for Python."""
