class Refused(Exception):
    """Nothing changed. The message is one line for the GM that names the cause."""
