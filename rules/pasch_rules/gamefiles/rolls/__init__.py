"""The rolls of a game file: their commands, options, events and odds."""
