"""Consequences, effects and story hooks."""
