"""The table, events, games and the interpreter. It knows no feature."""
