"""Turns a request to edit, share, unshare, strike or amend into the one entry that does it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from pasch_rules.core.carry import Carried
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.requests import Prefill
from pasch_rules.core.table import Table
from pasch_rules.features.mending import changes
from pasch_rules.features.mending.changes import Version
from pasch_rules.features.mending.events import Mend, Mended, MendKind
from pasch_rules.features.mending.feature import amend, edit
from pasch_rules.features.mending.rebase import Rebase
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.prompt.hints import Hint, hint
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted
from pasch_sessions.log import Log, Moment, Redone, StoryNode, Undone, summarize_events
from pasch_sessions.mending.rewriter import EntryChange, Rewriter, version_of

# With more entries than this to walk through, the hint is worked out off the key path.
_NEAR = 40


class Plan(NamedTuple):
    """A mend that is ready to be entered."""

    mend: Mended[Event]
    warnings: Sequence[str]
    # The entry as it will read, or what is struck.
    gist: str
    # Whether it took dice that the entry did not have.
    rolled: bool
    # The moment that it was planned at, and the tables that were found on the way.
    moment: Moment
    tables: dict[StoryNode, Table]


class Mender:
    """Plans mends. It caches the last plan, so that Enter reuses the work of the hint line."""

    def __init__(self) -> None:
        self._last: tuple[Mend, Plan] | None = None

    def plan(self, log: Log, context: CommandContext, request: Mend) -> Plan:
        asked, plan = self._last or (None, None)
        if not plan or plan.rolled or asked != request or plan.moment is not log.now:
            plan = _plan(log, context, request)
            self._last = (request, plan)
        return plan

    def hint(self, log: Log, context: CommandContext, request: Mend) -> Hint:
        """Say what Enter would do, or which entry is in the way. It draws on the context's dice."""
        if len(log) - request.entries[0] <= _NEAR:
            return self._hint(log, context, request)
        still = log.snapshot()
        said = _("Entry {n}", n=request.entries[0])
        return Hint(said, odds=lambda: self._hint(still, context, request).text, key=request)

    def _hint(self, log: Log, context: CommandContext, request: Mend) -> Hint:
        try:
            if request.lacks_text:
                line = prefill(log, request).line
                return Hint(_("Enter puts this in the prompt: {line}", line=line))
            plan = self.plan(log, context, request)
        except Refused as refusal:
            return _unfinished_hint(log, context, request) or Hint(str(refusal), trouble=True)
        if plan.warnings:
            return Hint(plan.warnings[0], trouble=True)
        result = _("rolls new dice") if plan.rolled else plan.gist
        return Hint(dotted(_("Nothing later depends on it"), result))


def prefill(log: Log, request: Mend) -> Prefill:
    """Return the command with the entry's present words or line, for the GM to change."""
    number = _target(log, request, request.entries[0])
    if request.how == "amend":
        return Prefill(f"{amend.word} {number}: {log[number].line}")
    with _naming_entry(number):
        words = changes.words_to_edit(log.game, log.before(number), version_of(log, number))
    return Prefill(f"{edit.word} {number}: {words}")


def _unfinished_hint(log: Log, context: CommandContext, request: Mend) -> Hint | None:
    """Return the hint of the new command, while an amendment is still being typed."""
    if request.how != "amend" or not request.text:
        return None
    try:
        then = replace(context, table=log.before(_target(log, request, request.entries[0])))
    except Refused:
        return None
    said = hint(then, request.text)
    return said if said.trouble or said.unfinished else None


@contextmanager
def _naming_entry(number: int) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise Refused(_("Entry {n}: {cause}", n=number, cause=refusal)) from None


def _target(log: Log, request: Mend, number: int) -> int:
    """Return the entry to mend. A mend can be struck, and else stands for the entry it mended."""
    if not 0 < number <= len(log):
        raise log.no_such_entry(number)
    first, mend = log[number].events[0], log.mend_at(number)
    if isinstance(first, Undone | Redone):
        raise Refused(_("Entry {n} is an undo or a redo, and no part of the story.", n=number))
    if isinstance(first, Carried):
        raise Refused(_("Entry {n} is what the last evening handed over, and stays.", n=number))
    if [node.number for node in log.now.node.path(number)[:1]] != [number]:
        raise Refused(_("Entry {n} was undone.", n=number))
    if number in log.corrections.struck:
        raise Refused(_("Entry {n} is struck already.", n=number))
    return _target(log, request, mend.targets[0]) if mend and request.how != "strike" else number


def _plan(log: Log, context: CommandContext, request: Mend) -> Plan:
    targets = tuple(_target(log, request, number) for number in request.entries)
    how, version = request.how, Version()
    if how == "strike":
        changed = {
            n: change for each in targets for n, change in _strike_changes(log, context, each)
        }
        said = dotted(*(log.gist(target) for target in targets[:3]))
    else:
        with _naming_entry(targets[0]):
            how, version = _new_version(log, context, request, targets[0])
        changed = {targets[0]: lambda table: version}
        said = summarize_events(log.game, log.before(targets[0]), version.events) or version.line
    rewriter = Rewriter(log, context, how, targets)
    mend = rewriter.rewrite(changed)
    return Plan(mend, version.warnings, said, version.rolled, log.now, rewriter.tables)


def _new_version(
    log: Log, context: CommandContext, request: Mend, number: int
) -> tuple[MendKind, Version]:
    """Return how an entry is mended, and what becomes of it. `amend` with mere words edits."""
    game, before, old, text = log.game, log.before(number), version_of(log, number), request.text
    if request.how in ("share", "unshare"):
        shown = request.how == "share"
        return request.how, changes.share_entry(game, before, log.now.table, old, shown)
    if request.how == "amend":
        then, free_id = replace(context, table=before, actor=old.actor), log.now.table.next_id
        audiences = [how for how in log.mend_kinds(number) if how in ("share", "unshare")]
        unshared = audiences[-1:] == ["unshare"]
        try:
            return "amend", changes.amend_entry(then, old, text, free_id, unshared)
        except Refused as refusal:
            if not changes.worded_events(game, before, old):
                raise
            if not changes.reads_as_words(game, old, text):
                advice = _("{word} {n}: TEXT only rewords it.", word=edit.word, n=number)
                raise Refused(f"{refusal} {advice}") from None
    return "edit", changes.edit_entry(game, before, old, text)


def _strike_changes(
    log: Log, context: CommandContext, number: int
) -> Iterator[tuple[int, EntryChange]]:
    """Yield the changes that strike an entry. A struck mend's entries are again as before it."""
    if (mend := log.mend_at(number)) is None:
        yield number, lambda table: Version()
        return
    then = log.snapshot()
    then.cut(number - 1)
    for target in mend.targets:
        if log.mend_at(target):
            raise Refused(_("Entry {n} took a mend back. Give that mend again.", n=number))
        if (latest := log.corrections.mends[target][-1]) != number:
            message = _("Entry {later} has mended entry {n} since.", later=latest, n=target)
            raise Refused(message)
        yield target, partial(_restore_entry, then, context, target)


def _restore_entry(then: Log, context: CommandContext, number: int, table: Table) -> Version:
    rebase, old = Rebase(context, then.before(number), table), version_of(then, number)
    with _naming_entry(number):
        return rebase.follow(old, then.table(number), lambda: then.moments[number - 1].table)
