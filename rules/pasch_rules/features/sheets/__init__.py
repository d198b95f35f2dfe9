"""Changes to the traits, values and lists on a sheet."""
