"""The random tables of an adventure."""
