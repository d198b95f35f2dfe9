"""Where the screens meet Textual and the terminal."""
