"""A tiny game that lives only in the tests: toss coins, and keep the heads or risk them."""

from msgspec.structs import replace

from pasch_rules.core.event import Event, Roll
from pasch_rules.core.game import Game
from pasch_rules.core.sheet import SheetFormat
from pasch_rules.display.elements import Choice, Question, Row, Step
from pasch_rules.features import common as shared
from pasch_rules.features.roster.who import WHO, trait_of
from pasch_rules.parsing.record import command


class Tossed(Roll, frozen=True, tag="toss"):
    who: int
    coins: str

    def apply(self, table):
        return replace(super().apply(table), play=self.who)

    def about(self):
        return (self.who,)

    def report(self, table):
        return {"heads": self.coins.count("H")}

    def tell(self, context):
        yield Row("tosses", context.name(self.who), self.coins, f"{self.coins.count('H')} heads")


class Pocketed(Event, frozen=True, tag="pocket"):
    def apply(self, table):
        return replace(table, play=None)

    def tell(self, context):
        yield Row("The coins are pocketed")


@command(
    "toss werfen",
    WHO,
    trait_of("TRAIT"),
    summary="Toss a coin for each rank",
    examples=["toss leila nerve"],
    waits=True,
)
def toss(context, who, trait):
    return [Tossed(who.id, " ".join(context.dice.choices("HT", k=who.rank(trait))))]


@command(
    "pocket einstecken",
    summary="Pick the coins up",
    examples=["pocket"],
    given=["toss leila nerve"],
    unavailable=lambda table: None if table.play else "No coins lie on the table.",
)
def pocket(context):
    return [Pocketed()]


class Purse(SheetFormat):
    sample = "Nerve 3, Wit 2"
    sample_trait = "Nerve"


class Coins(Game):
    id = "coins"
    title = "Coins"
    credit = "Coins was made up for these tests."
    sheet = Purse()
    commands = shared.commands_with(toss, pocket)
    events = (Tossed, Pocketed, *shared.EVENTS)

    def capacity(self, table, character):
        return 3

    def status(self, table):
        return ["coins down" if table.play else "coins up"]

    def question(self, table):
        if table.play not in table.characters:
            return None
        choices = (Choice(1, "pocket them", "pocket"),)
        return Question("coins", (table.play,), "What now?", choices, Step("pocket", "pocket"))


GAME = Coins()
