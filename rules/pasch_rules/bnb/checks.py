"""Skill rolls against the threat, and the facts that spare successes buy."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.bnb import house
from pasch_rules.bnb.pools import DIE, Pool, pool_size, rolled_pool, successes, target_with
from pasch_rules.bnb.sheet import BLESSING
from pasch_rules.bnb.threat import play, threat_of, with_play
from pasch_rules.commands.combinators import Several, after
from pasch_rules.commands.names import Option
from pasch_rules.commands.params import FACES, Named, Text
from pasch_rules.commands.parser import Values
from pasch_rules.commands.record import command
from pasch_rules.dice.chart import check_odds
from pasch_rules.language import N_, _, ngettext
from pasch_rules.refusal import Refused
from pasch_rules.table.event import Roll, Scene, Story, Tally
from pasch_rules.table.game import Turn
from pasch_rules.table.state import Character, Count, Table
from pasch_rules.table.who import WHO, must_stand, trait_of
from pasch_rules.text import dotted
from pasch_rules.views import Answer, Json, Row, verdict


def facts_left(table: Table) -> int:
    return play(table).spare // house.FACT.number(table)


class Attempt(Roll, frozen=True):
    """Successes, rolled or out of a can, set against the threat."""

    successes: Count
    threat: Count
    success: bool

    def apply(self, table: Table) -> Table:
        table = super().apply(table)
        if self.secret:
            return table
        return with_play(table, unspent=self.successes, spare=max(self.successes - self.threat, 0))

    def report(self, table: Table) -> Json:
        facts = 0 if self.secret else facts_left(table)
        return {"successes": self.successes, "success": self.success, "facts": facts}

    def row(self, scene: Scene, who: int, what: str, dice: str) -> Row:
        outcome = _("success") if self.success else _("failure")
        if not self.secret and (facts := facts_left(scene.after)):
            outcome += ", " + ngettext("{n} fact", "{n} facts", facts)
        against = _("{rolled} against {n}", rolled=dice, n=self.threat)
        return Row(what, scene.name(who), against, outcome, verdict(self.success))


class Checked(Attempt, frozen=True, tag="check"):
    pool: Pool
    blessings: tuple[str, ...] = ()

    def about(self) -> Sequence[int]:
        return (self.pool.who,)

    def report(self, table: Table) -> Json:
        return {"faces": list(self.pool.faces), "target": self.pool.target} | super().report(table)

    def tell(self, scene: Scene) -> Iterable[Row]:
        pool = self.pool
        what = scene.trait(pool.who, pool.skill, pool.level)
        what += f" ({pool.target}+)" if self.blessings else ""
        yield self.row(scene, pool.who, what, pool.shown())

    def working(self, scene: Scene) -> Iterable[str]:
        yield self.pool.working()
        yield from (f"{_(BLESSING.label)}: {blessing}" for blessing in self.blessings)

    def tally(self, scene: Scene) -> Iterable[Tally]:
        chance = self.pool.spread().at_least(self.threat)
        yield Tally(self.pool.who, 1, self.success, chance, DIE, self.pool.faces)


class Established(Story, frozen=True, tag="fact"):
    topic: ClassVar[str] = "note"
    text: str
    unspent: Count
    spare: Count

    def apply(self, table: Table) -> Table:
        return with_play(table, unspent=self.unspent, spare=self.spare)

    def public(self, scene: Scene) -> Self:
        return self

    def tell(self, scene: Scene) -> Iterable[Row]:
        yield Row(_("Fact: {text}", text=self.text), tone="tell")


def _blessings(turn: Turn, got: Values) -> list[Option]:
    return [Option((name,), name) for name in got["who"].texts(BLESSING.name)]


def _pool(
    turn: Turn, who: Character, trait: int | None, blessings: list[str] | None
) -> tuple[int, int]:
    return pool_size(turn.table, who, trait), target_with(turn.table, [*{*(blessings or ())}])


def _preview(
    turn: Turn, who: Character, trait: int | None, blessings: list[str] | None, real: str | None
) -> str:
    size, target = _pool(turn, who, trait, blessings)
    needs = _(
        "{size} dice at {target}+, needs {n}", size=size, target=target, n=threat_of(turn.table)
    )
    return dotted(who.name, turn.game.trait_label(who, trait, who.rank(trait)), needs)


def _odds(
    turn: Turn, who: Character, trait: int | None, blessings: list[str] | None, real: str | None
) -> Answer:
    must_stand(who)
    chance = successes(*_pool(turn, who, trait, blessings)).at_least(threat_of(turn.table))
    return check_odds(_preview(turn, who, trait, blessings, real), chance)


_BLESSING = Named("blessing", N_("BLESSING"), _blessings, N_("{name} is not on that sheet."))


@command(
    "check probe c p",
    WHO,
    trait_of(N_("SKILL"), optional=True),
    after(Several("blessings", "", (_BLESSING,)), "with", "mit", optional=True),
    FACES,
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
def check(
    turn: Turn, who: Character, trait: int | None, blessings: list[str] | None, real: str | None
) -> list[Checked]:
    must_stand(who)
    turn, threat = turn.secretly(who.hidden), threat_of(turn.table)
    named = tuple(dict.fromkeys(blessings or ()))
    pool = rolled_pool(turn, who, trait, target_with(turn.table, named), real)
    return [
        Checked(pool.successes, threat, pool.successes >= threat, pool, named, secret=turn.secret)
    ]


@command(
    "fact fakt",
    Text("text", N_("TEXT")),
    summary=N_("Make something true, for two of the last roll's spare successes"),
    examples=[N_("fact there is a rope ladder")],
    given=["check leila = 3"],
    house=house.FACT_GUESS,
)
def fact(turn: Turn, text: str) -> list[Established]:
    now, cost = play(turn.table), house.FACT.number(turn.table)
    if now.spare < cost:
        raise Refused(
            _(
                "A fact costs {cost} successes; the last roll has {n} to spare.",
                cost=cost,
                n=now.spare,
            )
        )
    return [Established(text, max(now.unspent - cost, 0), now.spare - cost)]
