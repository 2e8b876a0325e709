"""Other tools' formats. `formats.registry` lists them."""
