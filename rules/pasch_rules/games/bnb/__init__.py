"""B&B, as far as its author's change log of 2010 tells it."""
