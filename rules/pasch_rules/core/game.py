"""A game is a rulebook and a list of features."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from random import Random

from pasch_rules.core.character import Character
from pasch_rules.core.event import Event, applied
from pasch_rules.core.feature import Feature, Outcome, Outlook, Thing
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Question, Step
from pasch_rules.frozen import Frozen, Value, replace
from pasch_rules.language import _, language
from pasch_rules.parsing.names import spellings
from pasch_rules.parsing.record import CommandRecord


class Game(Rulebook):
    def __init__(self, own: Feature, *shared: Feature) -> None:
        """Gather the features. The commands of `own` replace shared ones of the same name."""
        self.features = (own, *shared)
        # Where the shared things come first, as in a list of rules or of badges.
        self.own_last = (*shared, own)
        self._overriding: dict[tuple[str, ...], list[Feature]] = {}
        self._last_questions: tuple[Table | None, str, Sequence[Question]] = (None, "", ())
        by_name: dict[str, Command] = {}
        for feature in self.features:
            for command in feature.commands:
                by_name.setdefault(command.name, command)
        self.commands = list(by_name.values())
        self.listed_commands = [command for command in self.commands if command.listed]
        self.events = [event for feature in self.features for event in feature.events]
        self.states = [state for feature in self.features for state in feature.states]
        self.fields = [field for feature in self.features for field in feature.fields]
        self.rules = [rule for feature in self.own_last for rule in feature.rules]
        self.guesses = [guess for feature in self.own_last for guess in feature.guesses]
        self.counters = [counter for feature in self.own_last for counter in feature.counters]

    @cached_property
    def by_word(self) -> dict[str, Command]:
        return {
            spelling: command
            # In reverse, so that a word belongs to the first command that has it.
            for command in reversed(self.commands)
            for name in command.names
            for spelling in spellings(name)[:2]
        }

    def overriding(self, *hooks: str) -> Sequence[Feature]:
        """Return the features that have any of these hooks. Most lack those that run most often."""
        if hooks not in self._overriding:
            self._overriding[hooks] = [
                feature
                for feature in self.features
                if any(getattr(type(feature), hook) is not getattr(Feature, hook) for hook in hooks)
            ]
        return self._overriding[hooks]

    def command(self, word: str) -> Command | None:
        return self.by_word.get(spellings(word[:40])[0])

    def examples(self, command: Command) -> list[str]:
        return [self.with_samples(_(example)) for example in command.examples]

    def default_rules(self) -> dict[str, Value]:
        return {rule.name: rule.default for rule in self.rules}

    def questions(self, table: Table) -> Sequence[Question]:
        # One command asks several times about the same table.
        known_table, known_language, questions = self._last_questions
        if known_table is not table or known_language != language():
            questions = [q for f in self.overriding("questions") for q in f.questions(table)]
            self._last_questions = (table, language(), questions)
        return questions

    def settle(self, table: Table) -> Sequence[Event]:
        return [event for feature in self.overriding("settle") for event in feature.settle(table)]

    def things(self, table: Table) -> Sequence[Thing]:
        return [thing for feature in self.features for thing in feature.things(table)]

    def departure(self, leaving: Sequence[Character]) -> Sequence[Event]:
        return [event for feature in self.features for event in feature.departure(leaving)]

    def next_step(self, table: Table) -> Step | None:
        """Return what Enter does on an empty prompt."""
        if question := self.question(table):
            return question.default
        return self.planned_step(table)

    def planned_step(self, table: Table) -> Step | None:
        """Return what Enter would do if no question were open."""
        steps = [step for feature in self.features if (step := feature.next_step(table))]
        # One that plays a line goes before mere advice.
        return min(steps, key=lambda step: not step.line, default=None)

    def suggestion(self, table: Table) -> str:
        return next(filter(None, (f.suggestion(self, table) for f in self.features)), "")

    def outlook(self, table: Table) -> Outlook:
        """Return the odds of this moment. Those of a question come from the game's own feature."""
        features = self.features[:1] if self.question(table) else self.features
        return next(filter(None, (feature.outlook(table) for feature in features)), {})


class KeptSheets:
    """Foes that the GM keeps outside the session. Whoever has the files overrides this."""

    def names(self) -> Sequence[str]:
        return ()

    def sheet(self, name: str) -> Character | None:
        return None

    def as_stored(self) -> KeptSheets:
        """Return these sheets for a command that must decide without looking for changed files."""
        return self


class CommandContext(Frozen, frozen=True):
    """All that a command is given besides its line."""

    game: Game
    table: Table
    dice: Random
    # A stream of its own, so that a secret roll does not shift the seeded rolls after it.
    secret_dice: Random
    secret: bool = False
    # The hero whose player gave the command. None is the GM.
    actor: int | None = None
    kept: KeptSheets = KeptSheets()

    @property
    def question(self) -> Question | None:
        """Return the open question that whoever gave the command would answer."""
        return self.game.question(self.table, self.actor)

    def blocking_question(self) -> str | None:
        """Return the refusal for a command that has to wait for an answer, if one is due."""
        question = self.question
        if question and question.blocks:
            return _("That has to wait. {question}", question=question.text)
        return None

    def after(self, events: Sequence[Event]) -> CommandContext:
        return replace(self, table=applied(self.table, events)) if events else self

    def secretly(self, when: bool = True) -> CommandContext:
        return replace(self, secret=True, dice=self.secret_dice) if when else self


Command = CommandRecord[CommandContext, Outcome]
