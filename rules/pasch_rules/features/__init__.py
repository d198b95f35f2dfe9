"""One folder a feature. A game lists those that it uses."""
