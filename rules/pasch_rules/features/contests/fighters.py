"""What contests have in common: who lines up, whose dice are whose, and when it is over."""

from collections.abc import Sequence
from dataclasses import replace as with_changes

from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import SIDES, Character, Fighter, Table, by_side
from pasch_rules.display.elements import Step
from pasch_rules.features.contests.events import Decided, Ended, Engaged, versus
from pasch_rules.features.roster.who import WHOS, must_stand
from pasch_rules.language import N_, _, ngettext, spoken
from pasch_rules.parsing.combinators import Several
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named
from pasch_rules.parsing.parser import Param, Values
from pasch_rules.parsing.tokens import quote
from pasch_rules.refusal import Refused
from pasch_rules.text import listing


def _shared_traits(context: CommandContext, got: Values) -> list[Option]:
    names = [trait.name for who in got["whos"] for trait in context.game.sheet.rolled(who)]
    return [Option((name,), name) for name in dict.fromkeys(names)]


def shared_trait(label: str, optional: bool = False) -> Named:
    """The name of a trait that the characters named before it have."""
    missing = N_("{name} is not on that sheet.")
    return Named("trait", label, _shared_traits, missing, optional=optional)


def sides_param(trait_label: str, *more: Param) -> Several:
    """`WHO [TRAIT], ... vs ...`, which may be left out for party against opponents."""
    trait = shared_trait(trait_label, optional=True)
    side = Several("side", "", (with_changes(WHOS, commas=False), trait, *more))
    return Several("sides", "", (side,), ("vs", "vs.", "versus", "against", "gegen"), optional=True)


def fighter(
    context: CommandContext, who: Character, side: int, trait: str | None, bonus: int = 0
) -> Fighter:
    """Without a trait named, the best is used."""
    must_stand(who)
    traits = context.game.sheet.rolled(who)
    if trait is None:
        chosen = max(traits, key=lambda t: context.game.sheet.strength(who, t), default=None)
        chosen = chosen if chosen and who.rank(chosen.id) >= 0 else None
    elif not (chosen := next((t for t in traits if t.name == trait), None)):
        raise Refused(_("{name} does not have {what}.", name=who.name, what=trait))
    return Fighter(who.id, side, chosen.id if chosen else None, bonus)


def _on_stage(crowd: Sequence[Character]) -> list[Character]:
    standing = [who for who in crowd if who.standing]
    return [who for who in standing if not who.hidden] or standing or list(crowd)


def engage(context: CommandContext, sides: Sequence[Sequence[Values]] | None) -> Engaged:
    if sides is None:
        crowds = [[c for c in context.table.side(s) if c.standing and not c.hidden] for s in SIDES]
        if not all(crowds):
            raise Refused(_("A contest needs a hero and a foe on stage, or names: A vs B."))
        sides = [[{"whos": crowd, "trait": None}] for crowd in crowds]
    if len(sides) < 2:
        raise Refused(_("A contest needs another side: add vs and a name."))
    fighters: dict[int, Fighter] = {}
    for index, side in enumerate(sides):
        for named in side:
            for who in _on_stage([context.table[each.id] for each in named["whos"]]):
                if who.id in fighters:
                    raise Refused(_("{name} is named twice.", name=who.name))
                fighters[who.id] = fighter(
                    context, who, index, named["trait"], named.get("bonus", 0)
                )
    return Engaged(tuple(fighters.values()))


def imagined(context: CommandContext, sides: Sequence[Sequence[Values]] | None) -> CommandContext:
    """The table as if this contest had just begun, after the end of any other, for its odds."""
    contest = context.table.contest
    if contest and sides is None and contest.winners is None:
        return context
    context = context.after([ending(context.table)] if contest else [])
    return context.after([engage(context, sides)])


def _line_up(context: CommandContext, fighters: Sequence[Fighter]) -> str:
    def named(fighter: Fighter) -> str:
        who = context.table[fighter.who]
        trait = context.game.trait_label(who, fighter.trait, who.rank(fighter.trait))
        return f"{who.name} {trait}" if len(fighters) == 2 else who.name

    sides = by_side(fighters).values()
    return versus(listing(map(named, side), 4) for side in sides)


def preview(context: CommandContext, sides: Sequence[Sequence[Values]] | None) -> str:
    return _line_up(context, imagined(context, sides).table.rollers())


def preview_exchange(context: CommandContext, real: str | None, **more: object) -> str:
    if real is None:
        return _line_up(context, context.table.rollers())
    return _(
        "Dice of {names}", names=listing(context.table[f.who].name for f in context.table.rollers())
    )


def while_one_runs(table: Table) -> str | None:
    return _("A contest is on the table. Clear it with end first.") if table.contest else None


def without_one(table: Table) -> str | None:
    return None if table.contest else _("There is no contest. Start one with contest.")


def unless_undecided(table: Table) -> str | None:
    if len(by_side(table.rollers())) < 2:
        return without_one(table) or _("The contest is decided. Clear it with end.")
    return None


def dice_by_roller(table: Table, real: str | None) -> list[tuple[Fighter, str | None]]:
    """Each roller with their real dice. Empty or missing places are None."""
    rollers = table.rollers()
    places = [place.strip() or None for place in (real or "").rstrip(", ").split(",")]
    if len(places) > len(rollers):
        raise Refused(
            _(
                "{n} roll ({names}), you gave {given}. Commas part the rollers.",
                n=len(rollers),
                names=listing(table[fighter.who].name for fighter in rollers),
                given=len(places),
            )
        )
    return list(zip(rollers, places + [None] * len(rollers), strict=False))


def exchanging(context: CommandContext) -> CommandContext:
    """An exchange in which a hidden foe rolls is a secret."""
    return context.secretly(not context.table.sees(*(f.who for f in context.table.rollers())))


def decision(table: Table) -> list[Decided]:
    """Declare the winners once only one side stands, and take that back if it changes."""
    if table.contest is None:
        return []
    rollers = table.rollers()
    winners = tuple(f.who for f in rollers) if len(by_side(rollers)) < 2 else None
    return [] if (winners is None) == (table.contest.winners is None) else [Decided(winners)]


def ending(table: Table, recover: bool = True) -> Ended:
    fighters = [table[f.who] for f in table.contest.fighters] if table.contest else None
    concerned = table.characters.values() if fighters is None else fighters
    return Ended(tuple(c.id for c in concerned if recover and (c.damage or c.out)))


def contest_step(table: Table) -> Step | None:
    if table.contest is None:
        return None
    if table.contest.winners is None:
        label = _("next exchange")
        if hidden := [table[f.who].name for f in table.rollers() if table[f.who].hidden]:
            label = _("next exchange, in secret until you reveal {names}", names=listing(hidden, 2))
        return Step(label, spoken("exchange", "schlagabtausch"))
    winners = [table[f.who].name for f in table.rollers()]
    losers = [table[f.who].name for f in table.contest.fighters if table[f.who].out]
    outcome = ngettext("{names} wins", "{names} win", len(winners), names=listing(winners, 3))
    return Step(
        _(
            "{outcome}. Now consequence {loser}: TEXT, or end.",
            outcome=outcome if winners else _("Nobody is left standing"),
            loser=quote(losers[0]) if losers else _("WHO"),
        )
    )
