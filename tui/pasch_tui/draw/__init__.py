"""Turns the rules' neutral views into lines of toned text. Nothing here knows a terminal."""
