"""Arrays in, events and results out: no files, network or printing."""
