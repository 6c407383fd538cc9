"""What a home can be asked to do, and how that is said to SwitchBot. No Django, no language models."""
