"""Clocks: tracks that fill as something draws near."""
