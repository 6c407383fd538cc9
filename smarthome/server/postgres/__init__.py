"""Django finds a database backend in the module `base` of a package."""
