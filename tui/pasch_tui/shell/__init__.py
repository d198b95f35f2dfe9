"""The `pasch` command. Only the commands that open a screen import Textual."""
