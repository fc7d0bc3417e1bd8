"""The Python API, which `import btcwolf` offers. It saves nothing and prints nothing."""
