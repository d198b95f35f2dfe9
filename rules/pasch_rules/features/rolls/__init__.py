"""The latest roll, real dice, and dice that belong to no rule."""
