"""The session file: its format, its lock, and its repair."""
