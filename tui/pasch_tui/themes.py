"""The style of each tone. `terminal` uses the terminal's own 16 colours; the rest are Textual's."""

from functools import cache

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
}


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


@cache
def style_of(tones: str, theme: str = TERMINAL, colour: bool = True) -> Style:
    palette = _palette(theme) if colour and theme != TERMINAL else {}
    words = [f"{palette['foreground']} on {palette['background']}"] if palette else []
    for attributes, ansi, name in (_TONES[tone] for tone in tones.split()):
        words += [attributes, palette.get(name, ansi) if colour else ""]
    return Style.parse(" ".join(words).strip())
