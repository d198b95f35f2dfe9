"""From a game file's text to its description, or to its mistakes."""
