"""What the commands, the app and the Python API do, joining engine, prices and store."""
