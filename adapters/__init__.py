"""Vendors of language: models, translation and speech. Nothing here knows about Django or devices."""
