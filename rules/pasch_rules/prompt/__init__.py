"""Hints, completion and help."""
