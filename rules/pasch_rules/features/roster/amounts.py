"""Names before an amount that may be left out."""

from collections.abc import Iterator
from functools import partial

from pasch_rules.core.character import Character
from pasch_rules.features.roster.who import Whos
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import numbered
from pasch_rules.parsing.parser import CERTAIN, Args, Parser, Reading


class WhosBeforeAmount(Whos):
    """`wolf 2` with no further number could be Wolf 2, or two points for a wolf."""

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[list[Character]]]:
        for reading in super().read(parser, at, stop, got):
            last, rest = parser.tokens[reading.end - 1], parser.tokens[reading.end : stop]
            has_amount = rest and rest[0].text.lstrip("+-−–")[:1].isdigit()
            if has_amount or last.quoted or not last.text.isdigit():
                yield reading
            # After a name in quotes, a number is the amount.
            elif not parser.tokens[reading.end - 2].quoted:
                parser.fail(reading.end, CERTAIN, partial(_both_spellings, parser, reading))


def _both_spellings(parser: Parser, reading: Reading[list[Character]]) -> str:
    name, number = reading.value[-1].name, parser.tokens[reading.end - 1].text
    stem = numbered(name)[0]
    everyone = parser.context.table.characters.values()
    kin = [who.name for who in everyone if numbered(who.name)[0] == stem and who.name != name]
    rest = "".join(f" {token.text}" for token in parser.tokens[reading.end :])
    spellings = {
        "as_name": f"{parser.raw(0, reading.end)} 1{rest}",
        "as_points": f'{parser.tokens[0].text} "{kin[0] if kin else name}" {number}{rest}',
    }
    message = N_("Is {n} part of the name, or the points? Write {as_name} or {as_points}.")
    return _(message, n=number, **spellings)
