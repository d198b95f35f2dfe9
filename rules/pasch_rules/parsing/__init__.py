"""The command record, and the parser and completion that it feeds."""
