"""Charges, and the other counters on a sheet."""
