"""Moves later entries from the table that they were played on to the mended one.

An entry that read nothing of what the mend changes stays as it is. Any other is decided again,
with the dice that it drew and the characters that it meant. If a roll then comes out differently,
or the change spreads, the entry depends on the mend.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random

from pasch_rules.core.event import Event, Inputs, applied, in_context
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.last_roll import LastRoll
from pasch_rules.features.mending.changes import Version, decide_in_place, own_events
from pasch_rules.features.mending.dependencies import (
    assumed_reads,
    describe_part,
    likeliest_cause,
    overwritten_parts,
)
from pasch_rules.features.mending.dice import KeptDice, logged_faces, with_dice
from pasch_rules.features.mending.inputs import changes_roster, concerned_by
from pasch_rules.features.mending.parts import EVERYTHING, Part, differences, with_differences
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.parsing.names import spellings
from pasch_rules.refusal import Refused


class Rebase:
    """Walks the story as it was, at `old`, beside the story as it will be, at `new`."""

    def __init__(self, context: CommandContext, old: Table, new: Table) -> None:
        self.context, self.game = context, context.game
        # The parts in which the tables differ, each with the names under which it is recorded.
        self.parts: dict[Part, set[str]] = {}
        # A cache for `parts_read`, since many entries read the same.
        self._read: dict[str, list[Part]] = {}
        self.go_to(old, new)

    def go_to(self, old: Table, new: Table) -> None:
        self.old, self.new = old, new
        parts = {part: part.recorded_names(old) for part in differences(old, new)}
        if parts != self.parts:
            self.parts, self._read = parts, {}
        is_in_order = list(old.characters) == list(new.characters)
        self.is_alike = not parts and is_in_order and old.next_id == new.next_id

    def parts_read(self, inputs: Inputs | None) -> list[Part]:
        """Return the differing parts that an entry with these inputs may have read."""
        if inputs is None or inputs.read == EVERYTHING:
            return list(self.parts)
        if (read := self._read.get(inputs.read)) is None:
            recorded = set(inputs.read.split(","))
            read = [p for p, names in self.parts.items() if p.is_read_by_all or names & recorded]
            self._read[inputs.read] = read
        return read

    def only_adds(
        self, events: Iterable[Event], read: list[Part], old: Table, after: Table
    ) -> bool:
        """Return whether events only move the counters that differ, and leave none below 0."""
        for part in read:
            if part.field != "counters":
                return False
            total = part.amount(after)
            if total == part.amount(old) or total + part.amount(self.new) < part.amount(self.old):
                return False
        return all(event.is_relative() for event in events)

    def skip_to(self, old: Table) -> None:
        """Pass over entries that read nothing that differs, or only add to counters."""
        if self.is_alike:
            self.old = self.new = old
        # If every command reads what differs, only mends and struck entries were passed over.
        elif old is not self.old and not any(part.is_read_by_all for part in self.parts):
            self.old, self.new = old, with_differences(old, self.parts, self.old, self.new)

    def follow(self, entry: Version, old_after: Table, as_played: Callable[[], Table]) -> Version:
        """Return the next entry as it stands on the mended table, or raise Refused with why not.

        `as_played` gives the table on which its line was typed, for the names of that time.
        """
        read = self.parts_read(entry.inputs)
        if self.is_alike or self._is_unaffected(entry, read, old_after):
            with suppress(LookupError, ValueError):
                self.go_to(old_after, applied(self.new, entry.events))
                return entry
        try:
            moved = self._decide_again(entry, read, as_played)
            new_after = applied(self.new, moved.events)
        except (LookupError, ValueError):
            raise self._refusal(entry, read) from None
        if moved.events != entry.events and self._spreads(entry, moved, old_after, new_after):
            raise self._refusal(entry, read)
        if changes_roster(moved.events):
            _require_distinct_names(new_after)
        self.go_to(old_after, new_after)
        return moved

    def _is_unaffected(self, entry: Version, read: Sequence[Part], old_after: Table) -> bool:
        """Return whether the entry can be applied as it is, without deciding it again."""
        if entry.inputs is None:
            is_narrow = all(part.field and not part.is_read_by_all for part in read)
            is_free = not (changes_roster(entry.events) or self.game.question(self.new))
            return is_narrow and is_free and not self._assumed(entry)
        if all(event.is_relative() for event in entry.events):
            return all(not p.is_presence and p.differs(self.old, old_after) for p in read)
        return not read

    def _assumed(self, entry: Version) -> list[Part]:
        overwritten = overwritten_parts(entry.events, self.parts, self.old, self.new)
        return overwritten + assumed_reads(entry.events, self.parts)

    def _decide_again(
        self, entry: Version, read: Sequence[Part], as_played: Callable[[], Table]
    ) -> Version:
        """Return the entry decided on the new table, for the characters that its line meant."""
        again = self._decide(entry, self.new)
        if again and again.events == entry.events:
            if entry.inputs and again.inputs and _reads_more(again.inputs, entry.inputs):
                return again
            return entry
        names = self._names_meant(entry, as_played)
        if names is None:
            return self._keep_cautiously(entry, read)
        concerned = concerned_by(again.events) if again else None
        if concerned_by(entry.events) and concerned != concerned_by(entry.events):
            as_meant = self._decide(entry, _with_names(self.new, names))
            if not as_meant or concerned != concerned_by(as_meant.events):
                again = as_meant
                # Names and numbers that were given out beside the old names would be wrong.
                if again and changes_roster(again.events) and again.events != entry.events:
                    again = None
        if not again:
            raise self._refusal(entry, read)
        return again

    def _names_meant(self, entry: Version, as_played: Callable[[], Table]) -> Table | None:
        """Return a table with whose names the line gives the entry again, if there is one."""
        after = applied(self.old, entry.events)
        for is_first in (True, False):
            names = self.old if is_first else as_played()
            again = self._decide(entry, _with_names(self.old, names))
            if not again or differences(applied(self.old, again.events), after):
                continue
            if self._rows(again.events, self.old) == self._rows(entry.events, self.old):
                return names
        return None

    def _keep_cautiously(self, entry: Version, read: Sequence[Part]) -> Version:
        """Keep or refuse an entry that cannot be decided again, such as an import."""
        causes = self._assumed(entry)
        if entry.inputs and entry.inputs.read != EVERYTHING:
            causes += [p for p in read if not (p.is_read_by_all or p.holder is LastRoll)]
        elif causes and self._plays_alike(entry):
            causes = overwritten_parts(entry.events, self.parts, self.old, self.new)
        if causes:
            raise self._refusal(entry, causes)
        return entry

    def _plays_alike(self, entry: Version) -> bool:
        """Return whether an older entry's line, by today's rules, does the same on both tables."""
        old, new = (self._decide(entry, table, may_roll=True) for table in (self.old, self.new))
        if not (old and new and old.events == new.events):
            return False
        return concerned_by(entry.events) <= concerned_by(old.events)

    def _decide(self, entry: Version, table: Table, may_roll: bool = False) -> Version | None:
        """Decide the entry's line with its own dice. Return None if that does not play."""
        drawn = (
            entry.inputs.dice if entry.inputs else logged_faces(self.game, self.old, entry.events)
        )
        dice, line = KeptDice(drawn, Random(0)), self._same_line(entry, table)
        # Who arrives gets the id that later entries know them by.
        arrivals = [who for who in concerned_by(entry.events) if who not in self.old.characters]
        table = replace(table, next_id=min(arrivals, default=table.next_id))
        context = with_dice(replace(self.context, table=table, actor=entry.actor), dice)
        try:
            outcome = decide_in_place(context, entry, line)
        except Refused:
            return None
        if not outcome or not outcome.events or (dice.rolled and not may_roll):
            return None
        if any(who in table.characters for who in arrivals):
            return None
        receipts = (event for event in entry.events if event.is_receipt)
        return entry._replace(line=line, events=(*outcome.events, *receipts), inputs=outcome.inputs)

    def _same_line(self, entry: Version, table: Table) -> str:
        """Return the entry's line. A digit becomes that of the same choice here, or empty."""
        if not entry.line.isdigit():
            return entry.line
        asked, asking = (self.game.question(each, entry.actor) for each in (self.old, table))
        if not (asked and asking and asked.who == asking.who):
            return ""
        chosen = [choice.label for choice in asked.choices if choice.number == int(entry.line)]
        numbers = [str(choice.number) for choice in asking.choices if choice.label in chosen]
        return entry.line if entry.line in numbers else next(iter(numbers), "")

    def _rows(self, events: tuple[Event, ...], table: Table, topic: str = "") -> list[Row]:
        """Return the rows of an entry's own events, or those of a topic, with the old names."""
        own = own_events(self.game, table, events)
        told = in_context(self.game, _with_names(table, self.old), events)
        wanted = [(e, context) for e, context in told if e in own and topic in ("", e.topic)]
        return [row for event, context in wanted for row in event.tell(context)]

    def _spreads(self, entry: Version, moved: Version, old_after: Table, new_after: Table) -> bool:
        """Return whether the entry now does more than carry on what already differs.

        It does if a roll ends otherwise, if it touches someone whom the mend brings back, if it
        changes who is present, or if it makes a new difference that shows.
        """
        was, now = (entry.events, self.old), (moved.events, self.new)
        only_closes = entry.events == tuple(self.game.settle(self.old))
        if self._rows(*was, "roll") != self._rows(*now, "roll") and not only_closes:
            return True
        restored = self.new.characters.keys() - self.old.characters.keys()
        if restored & concerned_by(moved.events) or any(
            part.holder in restored and part.field != "name"
            for part in differences(self.new, new_after)
        ):
            return True
        known = [part for part in self.parts if part.holder is not LastRoll]
        fresh = [
            part
            for part in differences(old_after, new_after)
            if part not in known and part.holder is not LastRoll
            if part.differs(old_after, new_after)
        ]
        carries_on = any(
            part.differs(self.old, old_after) or part.differs(self.new, new_after) for part in known
        )
        # Hidden foes are numbered anew all the time.
        hidden = {who for who in new_after.characters if not new_after.sees(who)}
        if any(p.is_presence and not (p.field == "name" and p.holder in hidden) for p in fresh):
            return True
        others = old_after.characters.keys() - concerned_by(entry.events)
        unnoticed = not any(part.holder in others for part in fresh)
        return bool(fresh) and not (
            carries_on or (unnoticed and self._rows(*was) == self._rows(*now))
        )

    def _refusal(self, entry: Version, causes: Sequence[Part]) -> Refused:
        game, old, new = self.game, self.old, self.new
        asked, asking = game.questions(old), game.questions(new)
        still = game.questions(applied(old, entry.events))
        answered = [q for q in asked if entry.line.isdigit() or (q.blocks and q not in still)]
        if any(all(q.who != other.who for other in asking) for q in answered):
            return Refused(_("It answers a question that would not be asked."))
        if blocking := next((q for q in asking if q.blocks and not asked), None):
            return Refused(_("It would have had to wait: {question}", question=blocking.text))
        what = _("what that entry left on the table")
        if causes := causes or list(self.parts):
            what = describe_part(game, likeliest_cause(causes, entry.events, old), old, new)
        return Refused(_("It goes by {what}.", what=what))


def _reads_more(new: Inputs, old: Inputs) -> bool:
    return old.read != EVERYTHING and not set(new.read.split(",")) <= {"", *old.read.split(",")}


def _with_names(table: Table, names: Table) -> Table:
    """Return the table with the names of another. No line can name who is not on that one."""
    wanted = {who: character.name for who, character in names.characters.items()}
    renamed = [
        replace(character, name=name)
        for who, character in table.characters.items()
        if (name := wanted.get(who, f"\0{who}\0")) != character.name
    ]
    return table.put(*renamed) if renamed else table


def _require_distinct_names(table: Table) -> None:
    names = set[str]()
    for character in table.characters.values():
        if (name := spellings(character.name)[0]) in names:
            raise Refused(_("The name {name} is taken.", name=character.name))
        names.add(name)
