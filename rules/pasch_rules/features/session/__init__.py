"""Commands that need the log, a file or the screen."""
