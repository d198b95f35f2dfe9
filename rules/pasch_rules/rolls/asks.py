"""The command `ask`, by which the GM has the players roll, and the feature that waits for them."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature, Move
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import why_not
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Json, Step
from pasch_rules.frozen import replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import keyword
from pasch_rules.parsing.parser import Args, Attempt, Param, Parser, Reading, usage_of
from pasch_rules.parsing.tokens import literal
from pasch_rules.refusal import Refused
from pasch_rules.rolls.answers import Answers
from pasch_rules.rolls.ask_queue import (
    Ask,
    Asked,
    AskState,
    HandedIn,
    Unasked,
    due_asks,
    exchange_is_asked,
    exchange_over,
    exchanging_heroes,
    yet_to_hand_in,
    yet_to_roll,
)
from pasch_rules.rolls.check import Check, with_choices
from pasch_rules.rolls.contests.events import Ended
from pasch_rules.rolls.contests.state import is_secret
from pasch_rules.rolls.events import play
from pasch_rules.rolls.exchange import Contests
from pasch_rules.rolls.mechanic import trial_context
from pasch_rules.rolls.params import CHECKERS, Checkers, args_of
from pasch_rules.text import dotted, listing

_Wish = Ask | Literal["off", "exchange"]


class _AskLine(Param[_Wish]):
    """Reads what follows `ask`: `off`, `exchange`, or a roll. The first roll needs no name."""

    def __init__(self, checks: Sequence[Check[Any]], contests: Contests[Any] | None) -> None:
        super().__init__(N_("WHO"))
        self.checks, self.exchange = checks, contests.exchange if contests else None

    def shape(self) -> str:
        named = "[" + _("ROLL") + "] " if len(self.checks) > 1 else ""
        return named + usage_of([CHECKERS, *self.checks[0].params_after_names])

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        others = filter(None, [*(check.command for check in self.checks[1:]), self.exchange])
        return [
            *(Option((hero.name,), hero) for hero in context.table.side("party")),
            *(Option((other.word, other.name), other) for other in others),
            keyword("off", "aus"),
        ]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[_Wish]]:
        word, is_alone = parser.tokens[at], at + 1 == stop
        if is_alone and word.is_word("off", "aus"):
            yield Reading("off", stop)
            return
        if is_alone and self.exchange and word.is_word(*self.exchange.names):
            yield Reading("exchange", stop)
            return
        for names in parser.readings(CHECKERS, at, stop, Args()):
            yield from self._asks(parser, self.checks[0], names, names.end)
            # `ask party initiative` names the roll, unless a trait is called so.
            if names.end < stop and (check := self._roll_named(parser, names.end)):
                names = names._replace(shortened=names.shortened + 1)
                yield from self._asks(parser, check, names, names.end + 1)
        if check := self._roll_named(parser, at):
            parser.attempts.append(Attempt(at + 1, [CHECKERS], got, ""))
            parser.miss(at + 1, CHECKERS)
            for names in parser.readings(CHECKERS, at + 1, stop, Args()):
                yield from self._asks(parser, check, names, names.end)

    def _roll_named(self, parser: Parser, at: int) -> Check[Any] | None:
        word = parser.tokens[at]
        named = (
            None if word.quoted or len(word.text) < 2 else parser.context.game.command(word.text)
        )
        return next((check for check in self.checks if check.command is named), None)

    def _asks(
        self, parser: Parser, check: Check[Any], names: Reading[Checkers], at: int
    ) -> Iterator[Reading[_Wish]]:
        """Yield the ask of these heroes, if the line from `at` on fits the roll."""
        whos, mechanic, stop = names.value.whos, check.mechanic, len(parser.tokens)
        if rest := check.read_after_names(parser, at, whos):
            ask = Ask(
                tuple(w.id for w in whos), mechanic.name, parser.raw(at, stop), mechanic.when_out
            )
            label = dotted(names.label, rest.label)
            yield Reading(ask, stop, label, names.shortened + rest.shortened)


class Asks(Feature):
    """Keeps the rolls that the GM has asked for, and offers them to the players' seats."""

    events = (Asked, HandedIn, Unasked)
    states = (AskState,)

    def __init__(self, checks: Sequence[Check[Any]], contests: Contests[Any] | None) -> None:
        self._answers, self._line = Answers(checks, contests), _AskLine(checks, contests)
        usual = checks[0].mechanic
        self._ask = command(
            "ask bitten",
            args_of(self._line),
            summary=N_(
                "As a check, but the players roll from their seats. Also: ask exchange, ask off"
            ),
            examples=[usual.ask_example],
            given=usual.given if usual.takes_target else (),
            preview=self._preview,
            odds=self._odds,
        )(self._decide)
        self.commands = (self._ask, self._answers.command)

    def _preview(self, context: CommandContext, args: Args) -> str:
        wish = args[self._line]
        if not isinstance(wish, Ask):
            return _("Withdraw what was asked") if wish == "off" else _("Ask for the next exchange")
        first, *others = wish.whos
        more = _("and {n} more", n=len(others)) if others else ""
        return dotted(self._answers.describe(context, wish, context.table[first]), more)

    def _odds(self, context: CommandContext, args: Args) -> Answer:
        """Return the odds of the first who is asked."""
        wish = args[self._line]
        if not isinstance(wish, Ask):
            return Answer("", [_("There are odds for a check that is asked for.")], {})
        own = self._answers.args(context, wish, context.table[wish.whos[0]])
        return self._answers.check(wish).odds(context, own)

    def _decide(self, context: CommandContext, args: Args) -> list[Event]:
        wish, state = args[self._line], AskState.of(context.table)
        if wish == "off":
            if not (state.open or state.exchanges):
                raise Refused(_("Nobody is asked to roll."))
            return [Unasked(tuple(state.open), withdrawn=True, exchange=True)]
        ask = self._ask_exchange(context) if wish == "exchange" else self._ask_check(context, wish)
        return [Asked(ask, queued=True)]

    def _ask_check(self, context: CommandContext, ask: Ask) -> Ask:
        """Return the ask as it is saved. Refuse it unless each hero could roll it."""
        check, heroes = self._answers.check(ask), [context.table[who] for who in ask.whos]
        if reason := why_not(context, check.command):
            raise Refused(reason)
        trial = trial_context(context.game, context.table)
        for hero in heroes:
            if hero.side != "party":
                raise Refused(_("{name} is no hero, and has no player to ask.", name=hero.name))
            play(check.mechanic, self._answers.plan(trial, ask, hero), None)
        args = self._answers.args(context, ask, heroes[0])
        return replace(ask, text=check.mechanic.settle_line(context, args, ask.text))

    def _ask_exchange(self, context: CommandContext) -> Ask:
        assert self._line.exchange
        if reason := why_not(context, self._line.exchange):
            raise Refused(reason)
        if not (heroes := exchanging_heroes(context.table)):
            raise Refused(_("No hero rolls in this contest."))
        if is_secret(context.table):
            raise Refused(_("An exchange with a hidden foe is secret, so nobody is asked for it."))
        return Ask(tuple(hero.id for hero in heroes))

    def aftermath(self, game: Rulebook, table: Table, events: Sequence[Event]) -> Sequence[Event]:
        """Ask a hero who has joined the asked exchange, or whose real dice no longer fit it."""
        if any(isinstance(event, Ended) for event in events):
            return [exchange_over(table, goes_on=False)] if AskState.of(table).exchanges else []
        if not exchange_is_asked(table):
            return []
        context = trial_context(game, table)
        whos = tuple(hero.id for hero in exchanging_heroes(table) if self._lacks_ask(context, hero))
        return [Asked(Ask(whos), queued=True, again=True)] if whos else []

    def _lacks_ask(self, context: CommandContext, hero: Character) -> bool:
        """Say whether a hero is neither asked for the exchange nor has dice that fit it."""
        state = AskState.of(context.table)
        if (given := state.handed_in.get(hero.id)) is None:
            return not any(ask.is_exchange for ask in state.of_hero(hero.id))
        try:
            needed = self._answers.hand_in(context, hero, given.faces).dice
        except Refused:
            return bool(given.faces)
        return given.dice not in (None, needed)

    def after_command(self, name: str, table: Table, events: Sequence[Event]) -> Sequence[Event]:
        """Settle the asked exchange if the GM has rolled it without the players."""
        is_settled = name == "exchange" and exchange_is_asked(table)
        return [exchange_over(table, goes_on=True)] if is_settled else []

    def warnings(
        self, game: Rulebook, before: Table, after: Table, events: Sequence[Event]
    ) -> Sequence[str]:
        found = []
        if names := _unused_dice(before, after, events):
            message = N_("The real dice of {names} were not used. To use them, undo and answer.")
            found.append(_(message, names=listing(names)))
        for hero in yet_to_roll(after):
            why = self._obstacle(game, after, hero.id)
            if why and why != self._obstacle(game, before, hero.id):
                found.append(_("{name} is asked, but cannot roll: {why}", name=hero.name, why=why))
        return found

    def _obstacle(self, game: Rulebook, table: Table, who: int) -> str:
        """Return why a hero cannot make the roll that they are asked for, if anything."""
        try:
            if who in table.characters and (asks := due_asks(table, table[who])):
                self._answers.describe(trial_context(game, table), asks[0], table[who])
        except Refused as refusal:
            return str(refusal)
        return ""

    def moves(self, game: Rulebook, table: Table, hero: Character) -> Sequence[Move]:
        if not (asks := due_asks(table, hero)):
            return []
        ask, context = asks[0], trial_context(game, table, hero.id)
        occasion = repr((AskState.of(table).done.get(hero.id, 0), ask))
        move = Move("roll", f"answer {literal(hero.name)}", occasion=occasion)
        try:
            move = move._replace(label=self._answers.describe(context, ask, hero))
        except Refused:
            # The players' reason comes from a table without hidden foes, which it could name.
            seen = table.without([who.id for who in table.characters.values() if who.hidden])
            vague = _("That roll cannot be made now. The GM sees why.")
            return [move._replace(blocked=self._obstacle(game, seen, hero.id) or vague)]
        mechanic, plan = self._answers.mechanic(ask), self._answers.plan(context, ask, hero)
        move = with_choices(move, mechanic, table, plan.results[0])
        if ask.is_exchange:
            return [move._replace(options=())]
        return [move._replace(blocked=mechanic.must_wait(table) or "")]

    def next_step(self, table: Table) -> Step | None:
        if exchange_is_asked(table):
            names = listing((hero.name for hero in yet_to_hand_in(table)), 3)
            label = _("exchange now, and roll for {names}", names=names)
            return Step(label if names else _("next exchange"), self._answers.command.word)
        exchange, goes_on = self._line.exchange, AskState.of(table).exchanges
        if exchange and goes_on and exchanging_heroes(table) and not is_secret(table):
            return Step(_("ask for the next exchange"), f"{self._ask.word} {exchange.word}")
        return None

    def status(self, table: Table) -> Sequence[str]:
        names = [hero.name for hero in yet_to_roll(table)]
        return [_("to roll: {names}", names=listing(names, 3))] if names else []

    def badges(self, game: Rulebook, table: Table, character: Character) -> Sequence[str]:
        if table.viewer.is_player:
            return [_("to roll")] if character in yet_to_roll(table) else []
        if not (asks := due_asks(table, character)):
            return []
        if why := self._obstacle(game, table, character.id):
            return [_("cannot roll: {why}", why=why)]
        if not asks[0].is_exchange and self._answers.mechanic(asks[0]).must_wait(table):
            return [_("to roll, after the open roll")]
        return [_("to roll") if len(asks) == 1 else _("to roll ({n})", n=len(asks))]

    def report(self, game: Rulebook, table: Table) -> Json:
        return {"asked": [hero.name for hero in yet_to_roll(table)]}


def _unused_dice(before: Table, after: Table, events: Sequence[Event]) -> list[str]:
    """Return the names of those whose real dice a command has dropped without saying so."""
    handed_in = AskState.of(before).handed_in
    if not handed_in or AskState.of(after).handed_in:
        return []
    is_answered = any(isinstance(event, Unasked) for event in events)
    starts_anew = any(isinstance(event, Asked) for event in events)
    if is_answered or (exchange_is_asked(after) and not starts_anew):
        return []
    return [before[who].name for who, dice in handed_in.items() if dice.faces]
