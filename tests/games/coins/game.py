"""A tiny game that lives only in the tests: toss coins, and keep the heads or risk them."""

from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import Game
from pasch_rules.core.sheet import SheetFormat
from pasch_rules.core.table import State
from pasch_rules.display.elements import Choice, Question, Row, Step
from pasch_rules.features.common import COMMON
from pasch_rules.features.rolls.last_roll import Roll
from pasch_rules.features.roster.who import WHO, trait_of
from pasch_rules.features.tracks.boxes import BoxTracks
from pasch_rules.parsing.parser import Args


class Tosser(State, frozen=True):
    who: int | None = None


class Tossed(Roll, frozen=True, tag="toss"):
    who: int
    coins: str

    def apply(self, table):
        return super().apply(table).with_state(Tosser(self.who))

    def about(self):
        return (self.who,)

    def report(self, table):
        return {"heads": self.coins.count("H")}

    def tell(self, context):
        yield Row("tosses", context.name(self.who), self.coins, f"{self.coins.count('H')} heads")


class Pocketed(Event, frozen=True, tag="pocket"):
    def apply(self, table):
        return table.with_state(Tosser())

    def tell(self, context):
        yield Row("The coins are pocketed")


class Toss(Args):
    who = WHO
    trait = trait_of("TRAIT")


@command(
    "toss werfen",
    Toss,
    summary="Toss a coin for each rank",
    examples=["toss leila nerve"],
    waits=True,
)
def toss(context, args):
    coins = context.dice.choices("HT", k=args.who.rank(args.trait))
    return [Tossed(args.who.id, " ".join(coins))]


@command(
    "pocket einstecken",
    Args,
    summary="Pick the coins up",
    examples=["pocket"],
    given=["toss leila nerve"],
    unavailable=lambda context: None if context.question else "No coins lie on the table.",
)
def pocket(context, args):
    return [Pocketed()]


class Tossing(Feature):
    commands = (toss, pocket)
    events = (Tossed, Pocketed)
    states = (Tosser,)

    def status(self, table):
        return ["coins down" if Tosser.of(table).who else "coins up"]

    def questions(self, table):
        who = Tosser.of(table).who
        if who not in table.characters:
            return []
        choices = (Choice(1, "pocket them", "pocket"),)
        return [Question("coins", (who,), "What now?", choices, Step("pocket", "pocket"))]


class Purse(SheetFormat):
    sample = "Nerve 3, Wit 2"
    sample_trait = "Nerve"


class Coins(Game):
    id = "coins"
    title = "Coins"
    credit = "Coins was made up for these tests."
    sheet = Purse()

    def capacity(self, table, character):
        return 3


GAME = Coins(Tossing(), BoxTracks(), *COMMON)
