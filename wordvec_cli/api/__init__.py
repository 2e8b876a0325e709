"""One function for each command. The package's `__init__.pyi` lists the public names.

The command line takes its options from these signatures, so every module here is quick to import:
what loads numba or scipy is imported inside the functions.
"""
