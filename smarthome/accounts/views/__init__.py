"""Pages for joining, logging in, and looking after people and households."""
