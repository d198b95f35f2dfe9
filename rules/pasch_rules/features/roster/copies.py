"""Several of one foe, as a line or a note counts them: `3x Wolf`, `1d6 Wolf`, `Wolf (3)`."""

import re
from collections.abc import Iterator, Sequence

from pasch_rules import limits
from pasch_rules.core.character import Character
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.bounds import bounds
from pasch_rules.dice.notation import leading_dice
from pasch_rules.dice.tree import Dice
from pasch_rules.features.rolls import Rolled
from pasch_rules.features.roster.arrivals import Draft, arrive
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.names import numbered
from pasch_rules.parsing.parser import Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.text import listing

_DICE_LAST = r"(?P<name>.+?) \(?[x×]? ?(?P<dice>[0-9]+[dwW][0-9]+(?:[-+][0-9]+)?)\)?"
_COUNTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<count>[0-9]+) ?[x×] (?P<name>.+)",
        r"(?P<count>[0-9]{1,3})(?: |×)(?P<name>[^\W0-9].*)",
        r"(?P<name>.+?)(?: (?-i:x)| ?×) ?(?P<count>[0-9]+)",
        r"(?P<name>.+) (?P<count>[0-9]+) ?[x×]",
        r"(?P<name>\w.*?) ?\([x×]? ?(?P<count>[0-9]{1,3}) ?[x×]?\)",
    )
]


def split_count(text: str) -> tuple[str, str] | None:
    """Return the name and the digits of its count, if the text counts foes."""
    for pattern in _COUNTS:
        if match := pattern.fullmatch(text):
            return match["name"].strip(), match["count"]
    return None


def must_hold_no_count(name: str) -> None:
    """Refuse a typed name such as `3 goblins`, which more likely means three foes than one."""
    if count := split_count(name):
        spelling = f"{count[1]}x {count[0]}"
        raise Refused(_("Write {spelling}, or put the name in quotes.", spelling=spelling))


def copy_notices(before: Table, newcomers: Sequence[Character]) -> list[str]:
    """Return a notice for newcomers who are copies of a foe at the table."""
    stems = {numbered(who.name)[0] for who in before.side("opponents")} if newcomers else set()
    names = [w.name for w in newcomers if w.side == "opponents" and numbered(w.name)[0] in stems]
    if not names:
        return []
    return [
        ngettext(
            "{names} is a further copy of a foe that is at the table already.",
            "{names} are further copies of a foe that is at the table already.",
            len(names),
            names=listing(names),
        )
    ]


def dice_before_a_name(parser: Parser, at: int, stop: int) -> Iterator[Reading[Dice]]:
    name = parser.raw(at, parser.next_of(at, stop, ":"))
    if found := leading_dice(name):
        dice, start = found
        if re.search(r"(?i)(?:^|\s)=\s*(?:total |summe )?[0-9 ,]+(?::|$)", parser.raw(at, stop)):
            raise Refused(_("For real dice, give the number that came up, as in foe 3x Wolf."))
        start += parser.tokens[at].start
        end = next(i for i in range(at, stop) if parser.tokens[i].start >= start)
        yield Reading(dice, end, dice.text)
    elif match := re.fullmatch(_DICE_LAST, name):
        spelling = match.expand(r"\g<dice> \g<name>")
        raise Refused(_("Write {spelling}, or put the name in quotes.", spelling=spelling))


def rolled_copies(context: CommandContext, dice: Dice, draft: Draft) -> list[Event]:
    if reason := context.blocking_question():
        raise Refused(reason)
    # Whether the line is refused must not depend on what is rolled.
    if len(context.table.characters) + bounds(dice.tree)[1] > limits.CHARACTERS:
        raise Refused(_("A table seats at most {most} characters.", most=limits.CHARACTERS))
    arrive(context, [draft])
    name, _values = context.game.sheet.read_name(draft.name)
    rolled = Rolled.of(context, dice, name)
    (copies,) = rolled.totals
    return [rolled, arrive(context, [draft._replace(copies=copies)])] if copies > 0 else [rolled]
