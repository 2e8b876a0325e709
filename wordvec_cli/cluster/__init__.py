"""Counting on the machines of a Dask cluster, with the bytes that one machine would give."""
