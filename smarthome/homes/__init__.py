"""A household's devices, rooms, cached readings and credentials."""
