"""Lines that the GM keeps in sight."""
