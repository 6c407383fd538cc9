"""Planners: each turns checked arguments into SwitchBot commands for one family of devices."""
