"""One module for each kind of fault in a feed. They find; `cleaning` decides and counts."""
