"""A forecast as data, words, tables and a cone."""
