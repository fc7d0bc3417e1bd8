"""Terminal charts as Rich renderables, one module for each kind."""
