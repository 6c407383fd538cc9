"""Timers, routines and triggers: calls saved for later."""
