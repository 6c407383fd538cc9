"""SwitchBot's cloud API v1.1: what it knows, how to call it, and a stand-in for it."""
