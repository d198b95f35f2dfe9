"""Correcting an earlier entry, and keeping all that came after it."""
