"""The tokenisers of raw text. Each imports its kernels only once it cuts some."""
