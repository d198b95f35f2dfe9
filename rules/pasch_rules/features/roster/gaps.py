"""Numbers are never reused, so a gap in them tells the players of foes that they do not see."""

from collections.abc import Sequence

from pasch_rules.core.table import Table
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import numbered
from pasch_rules.parsing.tokens import quote
from pasch_rules.text import listing


def gap_warnings(table: Table, shown: Sequence[int]) -> list[str]:
    """For those in `shown`, whose names the players have just learnt."""
    highest: dict[str, int] = {}
    for who in shown:
        stem, number = numbered(table[who].name)
        if number and table.sees(who):
            highest[stem] = max(highest.get(stem, 0), number)
    hidden = [who.name for who in table.characters.values() if who.hidden] if highest else []
    warnings = []
    for stem, top in highest.items():
        # A foe without a number was the first.
        gap = [n for n in hidden if numbered(n)[0] == stem and (numbered(n)[1] or 1) < top]
        if gap:
            line = f"{spoken('reveal', 'aufdecken')} {quote(gap[0])}"
            name = f"{stem} {top}"
            message = N_("The number of {name} gives away {names}. Rather {line}?")
            warnings.append(_(message, name=name, names=listing(gap, 3), line=line))
    return warnings
