"""Past any of these comes a quick refusal. docs/playing.md lists them."""

LINE = 10_000
NAME = 100
DICE = 1_000
SIDES = 1_000_000
CHARACTERS = 500
TRAITS = 100
RANK = 99
# A trait of a game file may be hit points or a percentage.
TRAIT_VALUE = 9_999
NUMBER = 1_000_000
GAME_BYTES = 100_000
IMPORT_BYTES = 5_000_000
ADVENTURE_BYTES = 5_000_000
SCRIPT_BYTES = 20_000_000
SESSION_BYTES = 100_000_000
ENTRIES = 20_000
