"""Skill rolls against the threat, and the facts that spare successes buy."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.command import command
from pasch_rules.core.event import EventContext, RecapEvent, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.chart import check_odds
from pasch_rules.display.elements import Answer, Json, Row, verdict
from pasch_rules.features.rolls.last_roll import Roll
from pasch_rules.features.roster.who import NOT_ON_SHEET, WHO, must_stand, trait_of
from pasch_rules.frozen import Count
from pasch_rules.games.bnb import house
from pasch_rules.games.bnb.pools import DIE, Pool, pool_size, rolled_pool, successes, target_with
from pasch_rules.games.bnb.sheet import BLESSING
from pasch_rules.games.bnb.state import BnbState, threat_of, with_successes
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.combinators import After, several
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import FACES, TEXT, Named
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted


def facts_left(table: Table) -> int:
    return BnbState.of(table).spare // house.FACT.number(table)


class Attempt(Roll, frozen=True):
    """Successes, rolled or out of a can, set against the threat."""

    successes: Count
    threat: Count
    success: bool

    def apply(self, table: Table) -> Table:
        table = super().apply(table)
        if self.secret:
            return table
        return with_successes(
            table, unspent=self.successes, spare=max(self.successes - self.threat, 0)
        )

    def report(self, table: Table) -> Json:
        facts = 0 if self.secret else facts_left(table)
        return {"successes": self.successes, "success": self.success, "facts": facts}

    def row(self, context: EventContext, who: int, what: str, dice: str) -> Row:
        outcome = _("success") if self.success else _("failure")
        if not self.secret and (facts := facts_left(context.after)):
            outcome += ", " + ngettext("{n} fact", "{n} facts", facts)
        against = _("{rolled} against {n}", rolled=dice, n=self.threat)
        return Row(what, context.name(who), against, outcome, verdict(self.success))


class Checked(Attempt, frozen=True, tag="check"):
    pool: Pool
    blessings: tuple[str, ...] = ()

    def about(self) -> Sequence[int]:
        return (self.pool.who,)

    def report(self, table: Table) -> Json:
        return {"faces": list(self.pool.faces), "target": self.pool.target} | super().report(table)

    def tell(self, context: EventContext) -> Iterable[Row]:
        pool = self.pool
        what = context.trait(pool.who, pool.skill, pool.level)
        what += f" ({pool.target}+)" if self.blessings else ""
        yield self.row(context, pool.who, what, pool.shown())

    def working(self, context: EventContext) -> Iterable[str]:
        yield self.pool.working()
        yield from (f"{_(BLESSING.label)}: {blessing}" for blessing in self.blessings)

    def tally(self, context: EventContext) -> Iterable[Tally]:
        chance = self.pool.spread().at_least(self.threat)
        yield Tally(self.pool.who, 1, self.success, chance, DIE, self.pool.faces)


class Established(RecapEvent, frozen=True, tag="fact"):
    topic: ClassVar[str] = "note"
    text: str
    unspent: Count
    spare: Count

    def apply(self, table: Table) -> Table:
        return with_successes(table, unspent=self.unspent, spare=self.spare)

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Fact: {text}", text=self.text), tone="tell")


def _blessings(context: CommandContext, got: Args) -> list[Option[str]]:
    return [Option((name,), name) for name in got[WHO].texts(BLESSING.name)]


_BLESSING = Named(N_("BLESSING"), _blessings, NOT_ON_SHEET)


class Check(Args):
    who = WHO
    skill = trait_of(N_("SKILL")).or_else(None)
    named = After(several(_BLESSING), "with", "mit").or_else(())
    real = FACES

    @property
    def blessings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.named))

    def pool(self, table: Table) -> tuple[int, int]:
        """Its size and its target."""
        return pool_size(table, self.who, self.skill), target_with(table, self.blessings)


class Fact(Args):
    text = TEXT


def _preview(context: CommandContext, args: Check) -> str:
    who, (size, target) = args.who, args.pool(context.table)
    needs = _(
        "{size} dice at {target}+, needs {n}", size=size, target=target, n=threat_of(context.table)
    )
    return dotted(who.name, context.game.trait_label(who, args.skill, who.rank(args.skill)), needs)


def _odds(context: CommandContext, args: Check) -> Answer:
    must_stand(args.who)
    chance = successes(*args.pool(context.table)).at_least(threat_of(context.table))
    return check_odds(_preview(context, args), chance)


@command(
    "check probe c p",
    Check,
    summary=N_("Roll a skill against the threat. Real dice: the faces, or the successes"),
    examples=[
        N_("check leila climbing"),
        N_("check leila climbing with moon = 64451"),
        N_("c le = 2"),
    ],
    given=[N_("bless leila: Moonlight")],
    house=house.POOL_GUESS,
    waits=True,
    secret=True,
    preview=_preview,
    odds=_odds,
)
def check(context: CommandContext, args: Check) -> list[Checked]:
    must_stand(args.who)
    context, threat = context.secretly(args.who.hidden), threat_of(context.table)
    target = target_with(context.table, args.blessings)
    pool = rolled_pool(context, args.who, args.skill, target, args.real)
    success = pool.successes >= threat
    return [Checked(pool.successes, threat, success, pool, args.blessings, secret=context.secret)]


@command(
    "fact fakt",
    Fact,
    summary=N_("Make something true, for two of the last roll's spare successes"),
    examples=[N_("fact there is a rope ladder")],
    given=["check leila = 3"],
    house=house.FACT_GUESS,
)
def fact(context: CommandContext, args: Fact) -> list[Established]:
    now, cost = BnbState.of(context.table), house.FACT.number(context.table)
    if now.spare < cost:
        raise Refused(
            _(
                "A fact costs {cost} successes; the last roll has {n} to spare.",
                cost=cost,
                n=now.spare,
            )
        )
    return [Established(args.text, max(now.unspent - cost, 0), now.spare - cost)]
