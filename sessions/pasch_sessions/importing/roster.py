"""Collects the characters of an import, and what was not taken as a trait."""

from collections.abc import Iterator
from contextlib import contextmanager

from pasch_rules import Refused, limits
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Side
from pasch_rules.features.roster.arrivals import Draft
from pasch_rules.features.roster.commands import COPIES, copies_in
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.names import spellings
from pasch_rules.parsing.tokens import unquote
from pasch_rules.text import listing


def words(text: str) -> frozenset[str]:
    return frozenset(key for word in text.split(",") for key in spellings(word)[:2])


def is_among(text: str, known: frozenset[str]) -> bool:
    return len(text) <= limits.NAME and spellings(text.strip(" :"))[0] in known


_SIDES: dict[Side, frozenset[str]] = {
    "party": words(
        "party, the party, hero, heroes, player, players, pc, pcs, player characters, held, helden,"
        "die helden, heldin, heldinnen, gruppe, heldengruppe, spieler, sc, scs, spielercharaktere"
    ),
    "opponents": words(
        "opponents, opponent, foe, foes, enemy, enemies, monster, monsters, npc, npcs, villains,"
        "gegner, die gegner, gegnerin, feind, feinde, widersacher, nsc, nscs, slc, slcs"
    ),
}


def side_named(text: str) -> Side | None:
    return next((side for side, known in _SIDES.items() if is_among(text, known)), None)


@contextmanager
def naming(place: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise Refused(f"{place}{refusal}") from None


class Roster:
    def __init__(self, context: CommandContext) -> None:
        self.game = context.game
        self.drafts: list[Draft] = []
        self.noted: list[str] = []
        self.skipped: list[str] = []
        self._usual: Side = "opponents" if context.secret else "party"
        self._sideless = False

    def add(self, draft: Draft, side: Side | None) -> None:
        """Without a side, they join the party, or in a secret import the opponents."""
        if len(self.drafts) >= limits.CHARACTERS:
            raise Refused(_("A table seats at most {most} characters.", most=limits.CHARACTERS))
        self._sideless |= side is None
        draft = draft._replace(side=side or self._usual)
        if draft.side == "opponents" and (copies := COPIES.match(draft.name)):
            draft = draft._replace(
                name=draft.name[copies.end() :].strip(), copies=copies_in(copies[1])
            )
        elif COPIES.match(name := unquote(draft.name)):
            draft = draft._replace(name=name)
        self.drafts.append(draft)

    def remarks(self) -> list[str]:
        said = []
        if self._sideless and self._usual == "party":
            said.append(_("Those without a side joined the party."))
        if noted := list(dict.fromkeys(self.noted)):
            said.append(
                ngettext(
                    "The column {names} is kept as a note.",
                    "The columns {names} are kept as notes.",
                    len(noted),
                    names=listing(noted, limits.TRAITS),
                )
            )
        if self.skipped:
            said.append(_("Left out: {what}.", what=listing(self.skipped, 6)))
        return said
