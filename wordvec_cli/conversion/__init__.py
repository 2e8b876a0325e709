"""Reading any known file, to describe it or to write it in another form."""
