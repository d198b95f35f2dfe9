"""Listing and changing the house rules."""
