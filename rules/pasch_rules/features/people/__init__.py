"""People of the story who are on neither side."""
