"""The style of each tone. `terminal` uses the terminal's own 16 colours; the rest are Textual's."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.style import Style

TERMINAL = "terminal"

# Each tone's attributes, and its colour in the terminal's palette and in a Textual theme.
_TONES = {
    "typed": ("", "", ""),
    "bold": ("bold", "", ""),
    "dim": ("dim", "", ""),
    "border": ("dim", "", ""),
    "selected": ("reverse", "", ""),
    "tell": ("italic", "", ""),
    "good": ("", "green", "text-success"),
    "track": ("", "green", "text-success"),
    "bad": ("", "red", "text-error"),
    "alarm": ("bold reverse", "red", "text-error"),
    "warn": ("bold", "yellow", "text-warning"),
    "note": ("", "yellow", "text-warning"),
    "key": ("bold", "cyan", "text-primary"),
    "contest": ("", "cyan", "text-primary"),
    "chapter": ("bold", "magenta", "text-accent"),
    "qr": ("", "bright_white on black", ""),
}
_CODES = {"bold": 1, "dim": 2, "italic": 3, "underline": 4, "reverse": 7, "strike": 9}
_CODES |= {"red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}
_CODES |= {"bright_white": 97, "on black": 40}


def theme_names() -> list[str]:
    from textual.theme import BUILTIN_THEMES

    return [TERMINAL, *sorted(name for name in BUILTIN_THEMES if "ansi" not in name)]


@cache
def _palette(theme: str) -> dict[str, str]:
    from textual.color import Color
    from textual.theme import BUILTIN_THEMES

    colours = BUILTIN_THEMES[theme].to_color_system().generate()
    names = {"foreground", "background", *(name for *_rest, name in _TONES.values() if name)}
    return {name: Color.parse(colours[name]).hex6 for name in names}


def _description(tones: str, theme: str, colour: bool) -> str:
    palette = _palette(theme) if colour and theme != TERMINAL else {}
    words = [f"{palette['foreground']} on {palette['background']}"] if palette else []
    for attributes, ansi, name in (_TONES[tone] for tone in tones.split()):
        words += [attributes, palette.get(name, ansi) if colour else ""]
    return " ".join(words).strip()


@cache
def style_of(tones: str, theme: str = TERMINAL, colour: bool = True) -> "Style":
    from rich.style import Style

    return Style.parse(_description(tones, theme, colour))


@cache
def codes_around(tones: str, theme: str, colour: bool, system: str) -> tuple[str, str]:
    """What a terminal is sent before and after text of these tones."""
    if theme == TERMINAL:
        # The first frame does not wait for Rich's styles to load.
        words = re.findall(r"(?:on )?\w+", _description(tones, theme, colour))
        codes = ";".join(str(_CODES[word]) for word in words)
        return (f"\x1b[{codes}m", "\x1b[0m") if codes else ("", "")

    from rich.color import ColorSystem

    sample = style_of(tones, theme, colour).render(" ", color_system=ColorSystem[system])
    before, _space, after = sample.partition(" ")
    return before, after
