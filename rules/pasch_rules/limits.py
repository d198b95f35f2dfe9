"""Past any of these comes a quick refusal. docs/playing.md lists them."""

LINE = 10_000
NAME = 100
DICE = 1_000
SIDES = 1_000_000
CHARACTERS = 500
TRAITS = 100
RANK = 99
NUMBER = 1_000_000
IMPORT_BYTES = 5_000_000
SESSION_BYTES = 100_000_000
ENTRIES = 20_000
