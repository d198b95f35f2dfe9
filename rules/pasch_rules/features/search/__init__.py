"""Searching the whole campaign."""
