"""Chapters and corruption chips."""
