"""Scripts that make what the repository keeps: the catalog, the reference and the picture."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
