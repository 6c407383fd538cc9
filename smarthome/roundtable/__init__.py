"""Personas who talk a plan through."""
