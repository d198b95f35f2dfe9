"""Dice that belong to no rule."""
