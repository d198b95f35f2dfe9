"""What `edit`, `share`, `unshare` and `amend` make of one entry."""

from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from random import Random
from typing import NamedTuple

from pasch_rules.core.command import SECRET
from pasch_rules.core.event import Event, EventContext, Inputs, applied, audience_of, in_context
from pasch_rules.core.game import Command, CommandContext, Game
from pasch_rules.core.interpreter import Decision, decide
from pasch_rules.core.table import Table
from pasch_rules.features import narration
from pasch_rules.features.mending.dice import OWN, Drawn, KeptDice, logged_faces, with_dice
from pasch_rules.features.mending.inputs import decide_recording
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.parsing.tokens import without_faces
from pasch_rules.refusal import Refused
from pasch_rules.text import listing


class Version(NamedTuple):
    """An entry as it stands, or as a mend would have it. Without events it is struck."""

    line: str = ""
    events: tuple[Event, ...] = ()
    inputs: Inputs | None = None
    actor: int | None = None
    warnings: Sequence[str] = ()
    # Whether it took dice that the entry did not have.
    rolled: bool = False


def own_events(game: Game, before: Table, events: tuple[Event, ...]) -> tuple[Event, ...]:
    """Return an entry's events without those that only closed an earlier entry's question."""
    closing = tuple(game.settle(before))
    return (events[len(closing) :] if events[: len(closing)] == closing else events) or events


def decide_in_place(context: CommandContext, old: Version, line: str) -> Decision | None:
    """Decide a line in an entry's place, after what that entry brought in from a file.

    Return None if the line is no command that plays. No file is read anew.
    """
    preface = [event for event in old.events if event.is_preface]
    context = replace(context.after(preface), kept=context.kept.as_stored())
    outcome = decide_recording(context, line)
    if not isinstance(outcome, Decision):
        return None
    return outcome._replace(events=(*preface, *outcome.events)) if outcome.events else outcome


def is_seen(game: Game, before: Table, events: tuple[Event, ...]) -> bool:
    """Return whether the players see anything of an entry's own events."""
    own = own_events(game, before, events)
    return audience_of(in_context(game, applied(before, events[: -len(own)]), own)) == "all"


def worded_events(game: Game, before: Table, old: Version) -> list[Event]:
    """Return the events whose words are the entry's own, and not taken from an earlier one."""
    own = own_events(game, before, old.events)
    return [
        event
        for event, context in in_context(game, before, old.events)
        if event in own and (words := event.wording()) is not None
        if not event.reworded(context, words + "?").continues(context, context.before)
    ]


def words_to_edit(game: Game, before: Table, old: Version) -> str:
    if not (worded := worded_events(game, before, old)):
        raise Refused(_("It has no words of its own to edit. amend changes its command."))
    rolls = [event for event in worded if event.topic == "roll"]
    return (rolls[-1] if rolls else worded[0]).wording() or ""


def edit_entry(game: Game, before: Table, old: Version, text: str) -> Version:
    """Return the entry with new words, in its events and in its line."""
    words = words_to_edit(game, before, old)
    if words == text:
        raise Refused(_("It says that already."))
    meant = [event for event in worded_events(game, before, old) if event.wording() == words]
    # Of a group's checks, only the last holds the reason.
    meant = meant if words else meant[-1:]
    events = tuple(
        event.reworded(context, text) if event in meant else event
        for event, context in in_context(game, before, old.events)
    )
    command, space, rest = old.line.partition(" ")
    start, found, end = rest.rpartition(words) if words else ("", "", "")
    line = command + space + start + text + end if found else old.line
    return old._replace(line=line, events=events)


def share_entry(game: Game, before: Table, now: Table, old: Version, shown: bool) -> Version:
    """Return the entry shown to the players, or kept from them."""
    if is_seen(game, before, old.events) == shown:
        raise Refused(
            _("The players see it already.") if shown else _("The players do not see it.")
        )
    own = own_events(game, before, old.events)
    events = tuple((e.shared(shown) if e in own else None) or e for e in old.events)
    if events == old.events:
        raise Refused(
            _("Only a note or a secret roll can be shared.")
            if shown
            else _("Only a told line or a free roll can be unshared. strike takes any entry away.")
        )
    about = dict.fromkeys(who for event in own for who in event.about())
    then = EventContext(game, before, applied(before, old.events))
    hidden = [then.name(who) for who in about if not (then.after.sees(who) or now.sees(who))]
    if shown and hidden:
        raise Refused(_("That would give away {names}. Reveal them first.", names=listing(hidden)))
    return old._replace(line=_line_for_audience(game, old.line, shown), events=events)


def _line_for_audience(game: Game, line: str, shown: bool) -> str:
    """Return the line that plays the same command for the players, or for the GM alone."""
    word, _space, rest = line.partition(" ")
    command = game.command(word)
    if command in (narration.note, narration.tell):
        return f"{(narration.tell if shown else narration.note).word} {rest}"
    if command is SECRET:
        return rest if shown else line
    return f"{SECRET.word} {line}" if command and command.secret and not shown else line


def amend_entry(
    context: CommandContext, old: Version, line: str, free_id: int, unshared: bool
) -> Version:
    """Return the entry with another command in its place. A secret or unshared one stays so.

    `context` is that of the old entry. No later character has an id from `free_id` on.
    """
    game, before = context.game, context.table
    is_secret = unshared or game.command(old.line.partition(" ")[0]) is SECRET
    if is_secret:
        line = _line_for_audience(game, line, shown=False)
    shown = logged_faces(game, before, old.events)
    if _command_of(game, old.line) is not _command_of(game, line):
        shown.pop(OWN, None)
    drawn: Drawn = {**(old.inputs.dice if old.inputs else {}), **shown}
    line = _with_old_total(context, old.line, line, drawn)

    def play(table: Table) -> Version:
        # Fresh dice come from the secret stream, so that a mend shifts no seeded public roll.
        dice = KeptDice(drawn, context.secret_dice)
        outcome = decide_in_place(with_dice(replace(context, table=table), dice), old, line)
        if outcome is None:
            raise Refused(_("Only a command that plays can take an entry's place."))
        if not outcome.events or tuple(outcome.events) == old.events:
            advice = _("It goes by the table of that time. For today's, strike it and play anew.")
            raise Refused(_("That changes nothing.") + " " + advice)
        events, played = tuple(outcome.events), outcome.line or line
        return Version(played, events, outcome.inputs, old.actor, outcome.warnings, dice.rolled)

    version = play(before)
    old_next_id = applied(before, old.events).next_id
    brings_more = applied(before, version.events).next_id > old_next_id
    if brings_more and old_next_id < free_id:
        # The ids after the old entry's belong to later arrivals.
        version = play(replace(before, next_id=free_id))
    # New words for a note or a whisper may start like a command, as in "tell them later".
    is_note = any(event.topic == "note" for event in old.events)
    is_secret |= is_note and any(event.wording() for event in version.events)
    stays_unseen = is_secret and not is_seen(game, before, old.events)
    if stays_unseen and is_seen(game, before, version.events):
        raise Refused(_("It is secret, and that command is not. Strike it, and play that anew."))
    return version


def _command_of(game: Game, line: str) -> Command | None:
    commands = map(game.command, line.split()[:2])
    return next((command for command in commands if command is not SECRET), None)


def _dice_asked(context: CommandContext, line: str, drawn: Drawn) -> KeptDice:
    dice = KeptDice(drawn, Random(0))
    with suppress(Refused):
        decide(with_dice(context, dice), line)
    return dice


def _with_old_total(context: CommandContext, old: str, new: str, drawn: Drawn) -> str:
    """Return the new line with the old one's `=`, if real dice were given there as a total."""
    bare = without_faces(old)
    if bare == old or without_faces(new) != new:
        return new
    wanted, had = _dice_asked(context, new, drawn), _dice_asked(context, bare, {}).asked
    # A check that needed no roll asked for none of the dice that were given.
    is_same = _command_of(context.game, old) is _command_of(context.game, new)
    if wanted.rolled and (had == wanted.asked or (not had and is_same)):
        return new + old[len(bare) :]
    return new


def reads_as_words(game: Game, old: Version, text: str) -> bool:
    """Return whether a text that does not play is new words, and no mistyped command."""
    first, own = text.split()[0], _command_of(game, old.line)
    if any(event.topic == "roll" for event in old.events) and any(map(str.isdigit, text)):
        return False
    if game.command(first):
        # Commands are typed in small letters, and sentences such as "Next morning" are not.
        return first[0].isupper() and game.command(first) is not own
    return first[0].isupper() or not (own and get_close_matches(first, own.names, 1, 0.7))


def changed_words(old: Sequence[Event], new: Sequence[Event]) -> tuple[str, str] | None:
    """Return the words of an entry before and after an edit."""
    pairs = ((one.wording(), other.wording()) for one, other in zip(old, new, strict=False))
    return next(((a, b) for a, b in pairs if a != b and a is not None and b is not None), None)


def reword_later_entry(
    game: Game, old: Table, new: Table, entry: Version, was: str, now: str
) -> Version:
    """Give the new words to an entry that goes on with what was edited, as a `lift` does."""
    if all(event.wording() != was for event in entry.events):
        return entry
    events = []
    for event, context in in_context(game, old, entry.events):
        follows = event.wording() == was and event.continues(context, new)
        events.append(event.reworded(context, now) if follows else event)
        new = events[-1].apply(new)
    if tuple(events) == entry.events:
        return entry
    line = entry.line.removesuffix(f": {was}")
    line = entry.line if line == entry.line else f"{line}: {now}"
    return entry._replace(line=line, events=tuple(events))
