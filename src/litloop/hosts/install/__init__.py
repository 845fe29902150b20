"""Putting litloop into a host's own settings, and taking it out again."""
