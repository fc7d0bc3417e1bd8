"""Tables, charts and reports, for the commands and the app alike."""
