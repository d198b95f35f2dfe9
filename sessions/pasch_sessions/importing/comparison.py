"""Compares an import with the table, so that nobody comes twice and changed sheets follow."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from pasch_rules import Refused
from pasch_rules.core.character import MAIN_TRACK, Character, Side, Trait
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import Decision, decide
from pasch_rules.core.rulebook import Damage
from pasch_rules.core.table import Table
from pasch_rules.features.bestiary import STAT_BLOCK
from pasch_rules.features.roster.arrivals import Draft, Register, arrive
from pasch_rules.features.roster.events import Arrived
from pasch_rules.features.sheets.events import Listed, TraitsChanged, ValueSet
from pasch_rules.features.sheets.feature import change_traits
from pasch_rules.features.sheets.items import NOTE
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.parsing.names import Option, numbered, same, spellings
from pasch_rules.parsing.params import in_range, pick
from pasch_sessions.documents.characters.roster import FileRoster, refusing_at
from pasch_sessions.log import Log


@dataclass
class RosterChanges:
    """What an import does, with the names of those concerned."""

    has_known_foes: bool
    events: list[Event] = field(default_factory=list)
    arrived: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # Copies of a foe that were taken off the table while others stayed.
    gone: list[str] = field(default_factory=list)
    # Newcomers to whom neither the file nor the command gave a side.
    sideless: list[str] = field(default_factory=list)


def compare(context: CommandContext, log: Log, roster: FileRoster) -> RosterChanges:
    """Return what the roster changes at the table. A model is a character as the file has it."""
    table, written = context.table, _as_last_written(log)
    drafts = _with_known_sides(table, written, roster.drafts(), roster.sideless)
    # The models are only compared, so their hit dice must not use up the table's rolls.
    apart = replace(context, table=Table(rules=table.rules), dice=Random(0))
    models = arrive(apart, drafts).characters
    known, gone = _recognise(table, models, written)
    foes = {who.id for who in known.values() if who.side == "opponents"}
    changes, settled = RosterChanges(bool(foes)), context
    while answer := _only_answer(settled, foes):
        changes.events += answer
        settled = settled.after(answer)
    missing = Counter[int]()
    for index, model in zip(_draft_of_each_copy(drafts), models, strict=True):
        if model.id in known:
            who = settled.table[known[model.id].id]
            before = written.get(who.id, who)
            if model.side not in {who.side, before.side}:
                raise Refused(drafts[index].source + _("The name {name} is taken.", name=who.name))
            events = list(_updates(settled, who, before, model))
            changes.events += events
            (changes.updated if events else changes.unchanged).append(who.name)
        elif model.id in gone:
            changes.gone.append(model.name)
        else:
            missing[index] += 1
    if new := [drafts[i]._replace(copies=drafts[i].copies and n) for i, n in missing.items()]:
        arrived = arrive(context.after(changes.events), new)
        owners = zip(arrived.characters, _draft_of_each_copy(new), strict=True)
        played = tuple(_as_played(settled, roster, who, new[index]) for who, index in owners)
        changes.events.append(replace(arrived, characters=played))
        changes.arrived = [who.name for who in played]
        changes.sideless = [d.name for d in new if d.side == "party" and d.name in roster.sideless]
    return changes


def _draft_of_each_copy(drafts: Sequence[Draft]) -> list[int]:
    return [index for index, draft in enumerate(drafts) for _copy in range(draft.copies or 1)]


def _as_played(
    context: CommandContext, roster: FileRoster, who: Character, draft: Draft
) -> Character:
    """Give a newcomer the damage and counters that the file has, and hide them if it says so."""
    game = context.game
    tracks = [Option((_(track.name), track.name), track.key) for track in game.tracks]
    marks, counters = roster.marks.get(draft.name, {}), who.counters
    with refusing_at(draft.source):
        keys = {pick(name, tracks).value if tracks else MAIN_TRACK: n for name, n in marks.items()}
        for key in (key for key in (*(t.value for t in tracks), MAIN_TRACK) if key in keys):
            # Without its counters, since those might take the damage in the track's place.
            damage = Damage({"": keys.pop(key)}, key)
            who = game.take_damage(context.table, replace(who, counters={}), damage).who
        known = [*counters, *(counter.key for counter in game.counters)]
        for name, amount in roster.counters.get(draft.name, {}).items():
            key = next((key for key in known if same(key, name)), name)
            most = game.counter_limit(who, key)
            counters = counters | {key: in_range(amount, 0, amount if most is None else most)}
    return replace(who, counters=counters, hidden=who.hidden or roster.is_hidden(draft))


def _with_known_sides(
    table: Table, written: dict[int, Character], drafts: Sequence[Draft], sideless: Container[str]
) -> list[Draft]:
    """Make foes of the drafts without a side that stand for a foe at the table."""

    def stems(side: Side) -> set[str]:
        names = (one.name for who in table.side(side) for one in (who, written.get(who.id, who)))
        return {spellings(numbered(name)[0])[0] for name in names}

    foes = stems("opponents") - stems("party")
    return [
        draft._replace(side="opponents")
        if draft.name in sideless and spellings(numbered(draft.name)[0])[0] in foes
        else draft
        for draft in drafts
    ]


def _only_answer(context: CommandContext, foes: set[int]) -> Sequence[Event]:
    """Settle a question about these foes that has one answer, before their sheets change."""
    question = context.question
    if not (question and question.default and foes.issuperset(question.who)):
        return ()
    if sum(choice.open for choice in question.choices) != 1:
        return ()
    decision = decide(context, question.default.line)
    return decision.events if isinstance(decision, Decision) else ()


def _as_last_written(log: Log) -> dict[int, Character]:
    """Return this evening's characters as they arrived, with what later imports changed."""
    written: dict[int, Character] = {}
    for entry in (log[number] for number in log.story()):
        for event in entry.events:
            if isinstance(event, Arrived):
                written |= {who.id: who for who in event.characters}
            elif isinstance(event, TraitsChanged | ValueSet) and event.who in written:
                commands = map(log.game.command, entry.line.split()[:2])
                if any(command and command.name == "import" for command in commands):
                    written[event.who] = event.apply(Table().put(written[event.who]))[event.who]
    return written


def _recognise(
    table: Table, models: Sequence[Character], written: dict[int, Character]
) -> tuple[dict[int, Character], set[int]]:
    """Return who at the table each model stands for, and the models whose copy has left."""
    register = Register(table)
    wanted: dict[str, list[Character]] = {}
    for model in models:
        wanted.setdefault(register.stem(numbered(model.name)[0]), []).append(model)
    # Someone who was renamed is still known by the name in the file.
    names = [(who.name, who) for who in table.characters.values()]
    names += [(written[who.id].name, who) for _name, who in names if who.id in written]
    present: dict[str, list[tuple[str, Character]]] = {}
    for name, who in names:
        present.setdefault(register.stem(numbered(name)[0]), []).append((name, who))
    known: dict[int, Character] = {}
    gone = set()
    for stem, kind in wanted.items():
        seated = {who.id for who in known.values()}
        pool = [(name, who) for name, who in present.get(stem, ()) if who.id not in seated]
        known |= _pair(kind, pool)
        used = register.numbers.get(stem, set()) if pool else set()
        foes = (model for model in kind if model.side == "opponents" and model.id not in known)
        gone |= {model.id for model in foes if numbered(model.name)[1] in used}
    return known, gone


def _pair(models: list[Character], pool: list[tuple[str, Character]]) -> dict[int, Character]:
    """Pair models with characters by name, and copies that got later numbers in order."""
    free = {who.id: who for _name, who in pool}
    pairs = {}
    for model in models:
        if who := next((w for name, w in pool if w.id in free and same(name, model.name)), None):
            pairs[model.id] = free.pop(who.id)
    numbers = [numbered(model.name)[1] or 1 for model in models]
    if numbers != list(range(1, len(models) + 1)) or any(m.side == "party" for m in models):
        return pairs
    foes = sorted({w.id: w for _n, w in pool if w.side == "opponents"}.values(), key=lambda w: w.id)
    if len(pairs) < len(models) <= len(foes):
        return {model.id: who for model, who in zip(models, foes, strict=False)}
    others = [who for who in foes if who.id in free]
    unpaired = [model.id for model in models if model.id not in pairs]
    return pairs | dict(zip(unpaired, others, strict=False))


def _updates(
    context: CommandContext, who: Character, before: Character, model: Character
) -> Iterator[Event]:
    """Yield what the file has changed. Where it says the same, changes made in play stay."""
    if model.traits and _ranks(model.traits) not in (_ranks(who.traits), _ranks(before.traits)):
        traits = _with_known_ids(who, model.traits)
        event = change_traits(context.game, who, traits)
        # A lower rank cannot hold all the damage that the old one took.
        room = {trait.id: max(trait.rank, 0) for trait in traits}
        had = event.wounds
        wounds = tuple(t for i, t in enumerate(had) if had[:i].count(t) < room[t])
        yield replace(event, wounds=wounds, damage=event.damage - len(had) + len(wounds))
    for key, value in model.values.items():
        if value not in (who.values.get(key), before.values.get(key)):
            yield ValueSet(who.id, key, value)
    for key, items in model.lists.items():
        if key == STAT_BLOCK.name:
            # A block's text is replaced as a whole, so that it stays in order.
            if items != who.items(key) and items != before.items(key):
                yield from (Listed(who.id, key, item, dropped=True) for item in who.items(key))
                yield from (Listed(who.id, key, item) for item in items)
            continue
        added = [item for item in items if item not in who.items(key) + before.items(key)]
        # `Player: Lu` takes the place of `Player: Kim`.
        labels = {item.text.partition(": ")[:2] for item in added if key == NOTE.name}
        for item in who.items(key):
            if item not in items and item.text.partition(": ")[:2] in labels:
                yield Listed(who.id, key, item, dropped=True)
        yield from (Listed(who.id, key, item) for item in added)


def _ranks(traits: Sequence[Trait]) -> set[tuple[object, ...]]:
    """Return what a file says of the traits. Of rolled hit points, that is their dice."""
    names = {trait.id: trait.name for trait in traits}
    return {
        (t.name, t.dice or t.rank, names.get(t.under or 0, ""), t.damage, t.counter) for t in traits
    }


def _with_known_ids(who: Character, traits: Sequence[Trait]) -> list[Trait]:
    """Give the traits the ids that they had, since damage and contests refer to those."""
    unused = max((trait.id for trait in who.traits), default=0)
    ids = {
        trait.id: next((t.id for t in who.traits if same(t.name, trait.name)), unused + trait.id)
        for trait in traits
    }
    rolled = {(trait.id, trait.dice): trait.rank for trait in who.traits if trait.dice}
    return [
        replace(
            trait,
            id=ids[trait.id],
            rank=rolled.get((ids[trait.id], trait.dice), trait.rank),
            under=ids.get(trait.under or 0),
        )
        for trait in traits
    ]
