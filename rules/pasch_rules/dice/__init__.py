"""Dice notation, real dice and their odds."""
