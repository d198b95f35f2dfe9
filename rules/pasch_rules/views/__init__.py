"""A table as cards, pages and JSON, for the GM or for the players."""
