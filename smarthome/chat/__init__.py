"""Conversations, the turn, and the comparison of models."""
