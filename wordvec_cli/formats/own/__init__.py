"""What wv's own container holds. `formats.container` lists the kinds."""
