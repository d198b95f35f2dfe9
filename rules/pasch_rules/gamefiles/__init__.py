"""Makes a game of the text of a game file. See docs/adding-a-game.md."""
