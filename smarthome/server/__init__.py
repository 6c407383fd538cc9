"""Running and looking after the server: serve, backup, doctor. It may import every layer."""
