"""Formulas: dice notation with names, comparisons and functions. They are never run as code."""
