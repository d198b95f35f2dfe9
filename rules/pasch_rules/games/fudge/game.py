from collections.abc import Callable, Sequence

from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.table import Character, Table
from pasch_rules.display.elements import Question, Step
from pasch_rules.features import common as shared
from pasch_rules.features.contests.fighters import contest_step
from pasch_rules.games.fudge import contests, damage, odds
from pasch_rules.games.fudge.checks import Checked, check
from pasch_rules.games.fudge.events import Exchanged, Lowered, Owed
from pasch_rules.games.fudge.sheet import FudgeSheet, build_warnings, strengths
from pasch_rules.language import N_


class Fudge(Game):
    id = "fudge"
    title = N_("Märchen Fudge")
    credit = N_("Märchen Fudge is by Alex Schroeder.")
    sheet = FudgeSheet()
    commands = shared.commands_with(
        *(check, contests.contest, contests.exchange, damage.damage, damage.pick),
        *(contests.use, contests.join, contests.concede, contests.end),
    )
    events = (Checked, Exchanged, Owed, Lowered, *shared.EVENTS)
    guesses = (
        *Game.guesses,
        N_("A hero built in another way gets a warning, not a refusal."),
        N_("A lowered trait rolls lowered."),
        N_("A strength at 0 is not lowered. Damage beyond what is left puts one out at once."),
        N_("Both sides can go out together."),
        N_("If several share their side's best total, the GM picks one."),
        N_("On a tie each side's best roller takes 1. Who is out stops rolling."),
        N_("With three or more sides, each lower side takes its gap to the top."),
    )

    def capacity(self, table: Table, character: Character) -> int:
        return sum(trait.rank for trait in strengths(character))

    def warnings(self, table: Table, character: Character) -> list[str]:
        return build_warnings(character)

    def hurt(
        self, context: CommandContext, characters: Sequence[Character], points: int
    ) -> Sequence[Event]:
        return damage.hurt(characters, points)

    def heal(
        self, context: CommandContext, characters: Sequence[Character], points: int
    ) -> Sequence[Event]:
        return damage.heal(characters, points)

    def aftermath(self, table: Table) -> Sequence[Event]:
        return damage.overflow(table)

    def question(self, table: Table) -> Question | None:
        return damage.question(table)

    def next_step(self, table: Table) -> Step | None:
        return contest_step(table)

    def outlook(self, table: Table) -> dict[int, Callable[[], str]]:
        return odds.outlook(table)


GAME = Fudge()
