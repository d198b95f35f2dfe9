"""Walks the story from a changed entry on, and finds what moves with it or depends on it."""

from collections.abc import Callable, Mapping

from pasch_rules.core.event import Event, applied, audience_of, in_context
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.core.table import Table
from pasch_rules.core.viewer import PLAYERS
from pasch_rules.features.mending.changes import (
    Version,
    changed_words,
    own_events,
    reword_later_entry,
)
from pasch_rules.features.mending.events import Mended, MendKind, Rewritten
from pasch_rules.features.mending.feature import strike
from pasch_rules.features.mending.inputs import concerned_by
from pasch_rules.features.mending.parts import EVERYTHING
from pasch_rules.features.mending.rebase import Rebase
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.names import numbered
from pasch_rules.refusal import Refused
from pasch_rules.text import listing
from pasch_sessions.log import Log, StoryNode

# Gives an entry as it is to stand on the mended table.
EntryChange = Callable[[Table], Version]
# More dependent entries than this are not worth a line that strikes them all.
_MOST_NAMED = 5
# Among entries that are passed over, every so many get their table, so that none is slow to draw.
_CHECKPOINT = 64


def version_of(log: Log, number: int) -> Version:
    entry = log[number]
    return Version(entry.line, entry.events, entry.inputs, entry.actor)


class Rewriter:
    """Works one mend into the entries after it."""

    def __init__(
        self, log: Log, context: CommandContext, how: MendKind, targets: tuple[int, ...]
    ) -> None:
        self.log, self.how, self.targets = log, how, targets
        self.rebase = Rebase(context, log.now.table, log.now.table)
        self.entries: list[Rewritten[Event]] = []
        # The tables of the mended story that are known.
        self.tables: dict[StoryNode, Table] = {}
        self.dependent: dict[int, Refused] = {}
        # The later entries of which the players would see more.
        self.published: list[int] = []
        # The old and the new words, if the mend is an edit or strikes one.
        self.words: tuple[str, str] | None = None

    def rewrite(self, changed: Mapping[int, EntryChange]) -> Mended[Event]:
        """Return the mend. Raise Refused with the first entry that depends on a change, and why."""
        log, rebase, first, last = self.log, self.rebase, min(changed), max(changed)
        aside, rewritten = log.corrections.aside(), log.corrections.rewritten
        alike_from, tip = len(log) + 1, log.now.node
        for node in tip.path(first):
            number = node.number
            if number in changed:
                self._change(node, changed[number])
            elif rebase.is_alike and number > last:
                alike_from = number
                break
            elif number not in aside and self._is_affected(node, rewritten.get(number) or node):
                self._follow(node)
                if len(self.dependent) > _MOST_NAMED:
                    break
            elif number % _CHECKPOINT == 0 or node is tip:
                rebase.skip_to(self._old_table(node))
                self.tables[node] = rebase.new
        if self.dependent or self.published:
            raise self._refusal()
        # The copy is for a screen that draws, and so fills the cache, while this runs in a thread.
        cached = log.now.revision.cache.copy().items()
        self.tables |= {node: t for node, t in cached if not first <= node.number < alike_from}
        return Mended(self.how, self.targets, tuple(self.entries))

    def _is_affected(self, node: StoryNode, entry: StoryNode | Rewritten[Event]) -> bool:
        """Return whether an entry has to be followed. All others are skipped, which is quick."""
        inputs, events = entry.inputs, entry.events
        if inputs is None or inputs.read == EVERYTHING or events[0].is_preface:
            return True
        if not (read := self.rebase.parts_read(inputs)):
            return False
        old, after = self._old_table(node.previous), self._old_table(node)
        return not self.rebase.only_adds(events, read, old, after)

    def _old_table(self, after: StoryNode | None) -> Table:
        assert after
        return self.log.now.revision.table(after, cache_all=True)

    def _change(self, node: StoryNode, change: EntryChange) -> None:
        log, rebase = self.log, self.rebase
        rebase.skip_to(self._old_table(node.previous))
        version = change(rebase.new)
        self._store(node.number, rebase.new, version)
        hows = [self.how, *(mend.how for n in self.targets if (mend := log.mend_at(n)))]
        if "edit" in hows:
            self.words = changed_words(log[node.number].events, version.events)
        rebase.go_to(self._old_table(node), applied(rebase.new, version.events))
        self.tables[node] = rebase.new

    def _follow(self, node: StoryNode) -> None:
        log, rebase, number = self.log, self.rebase, node.number
        rebase.skip_to(self._old_table(node.previous))
        old, new, old_after = rebase.old, rebase.new, self._old_table(node)
        moved = entry = version_of(log, number)
        parts = rebase.parts
        try:
            if self.words:
                moved = reword_later_entry(log.game, old, new, entry, *self.words)
            if moved is entry:
                moved = rebase.follow(entry, old_after, lambda: log.moments[number - 1].table)
            else:
                rebase.go_to(old_after, applied(new, moved.events))
        except Refused as why:
            self.dependent[number] = why
            rebase.go_to(old_after, new)
            return
        self.tables[node] = rebase.new
        if moved is not entry or any(part.may_change_view for part in parts):
            if self._shows_more(old, entry, new, moved):
                self.published.append(number)
            audience = audience_of(in_context(log.game, new, moved.events))
            if moved != entry or audience != log[number].audience:
                self._store(number, new, moved)

    def _shows_more(self, old: Table, entry: Version, new: Table, moved: Version) -> bool:
        """Return whether the players would see a later entry, a character or a name that is new."""
        was, now = _shown(self.log.game, old, entry), _shown(self.log.game, new, moved)
        if was is None or now is None:
            return now is not None
        hidden = {who for who in now if who in old.characters and not old.sees(who)}
        # A struck `rename` of a hidden foe would bring them on stage under their secret name.
        unmasked = any(numbered(old[who].name)[0] != numbered(new[who].name)[0] for who in hidden)
        kept_back = (hidden | concerned_by(entry.events)) - was
        return bool(now & kept_back) or (self.how == "strike" and unmasked)

    def _store(self, number: int, before: Table, version: Version) -> None:
        line = "" if version.line == self.log[number].line else version.line
        audience = audience_of(in_context(self.log.game, before, version.events))
        self.entries.append(Rewritten(number, version.events, audience, line, version.inputs))

    def _refusal(self) -> Refused:
        if self.published:
            said = ngettext(
                "That would show the players more of entry {numbers}.",
                "That would show the players more of entries {numbers}.",
                len(self.published),
                numbers=listing(map(str, self.published), 12),
            )
        else:
            number, why = next(iter(self.dependent.items()))
            line = self.log[number].line
            said = _(
                "Entry {later} ({line}) depends on entry {n}. {why}",
                later=number,
                line=line if len(line) <= 30 else line[:29] + "…",
                n=listing(map(str, self.targets)),
                why=why,
            )
        others = [*self.dependent, *self.published]
        if len(others) > _MOST_NAMED:
            return Refused(said)
        if self.how == "strike":
            others, advice = [*self.targets, *others], N_("To take them together: {line}")
        else:
            advice = N_("First {line}, and afterwards play that anew.")
        line = f"{strike.word} " + ", ".join(map(str, sorted(others)))
        return Refused(said + " " + _(advice, line=line))


def _shown(game: Game, before: Table, version: Version) -> set[int] | None:
    """Return the characters whom an entry shows the players, or None if it shows nothing."""
    own = own_events(game, before, version.events)
    before = applied(before, version.events[: -len(own)])
    told = [(e, at) for e, at in in_context(game, before, own, PLAYERS) if any(e.tell(at))]
    return {who for event, _at in told for who in event.about()} if told else None
