"""Turn order, and effects that last some rounds."""
