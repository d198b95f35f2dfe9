"""Damage tracks."""
