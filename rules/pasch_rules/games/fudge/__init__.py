"""Märchen Fudge, by Alex Schroeder."""
