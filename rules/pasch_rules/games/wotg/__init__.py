"""Weapons of the Gods, as far as a blog post of 2010 tells its dice."""
