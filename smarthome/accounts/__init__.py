"""People, households, roles, tokens and preferences."""
