"""The aids that a player may use from their seat."""

from pasch_rules.core.character import Character
from pasch_rules.core.feature import Move
from pasch_rules.core.table import Table
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.aids.offers import list_options
from pasch_rules.games.bnb.aids.state import Kind
from pasch_rules.language import _
from pasch_rules.parsing.tokens import literal


def aid_moves(table: Table, hero: Character) -> list[Move]:
    """Whether a blessing fits is for the GM to say. Dice need the rule that adds them."""
    kinds: list[Kind] = ["treasure"]
    if house.is_automatic(table):
        kinds += ["prop", "deed", "pathos"]
    moves = []
    for kind, name in (option.value for option in list_options([hero], *kinds)):
        label = _("Use {what}", what=name)
        if kind in ("deed", "pathos"):
            label = _("Fan mail through {what}", what=name)
        moves.append(Move("spend", f"use {literal(hero.name)} {literal(name)}", label))
    return moves
