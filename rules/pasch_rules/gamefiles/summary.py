"""What a game file comes to, for its writer to look over."""

from collections.abc import Iterator

from pasch_rules.core.character import Character
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Element, Heading, Json, Pair
from pasch_rules.frozen import replace
from pasch_rules.gamefiles.description import RollRule
from pasch_rules.gamefiles.game import FileGame
from pasch_rules.gamefiles.rolls.attempts import Attempt
from pasch_rules.gamefiles.rolls.help import sample_attempt, usual_difficulty
from pasch_rules.gamefiles.rolls.odds import attempt_odds
from pasch_rules.gamefiles.rolls.telling import what_is_rolled
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted, listing

_MOST_RANKS = 5


def _attempts(game: FileGame, roll: RollRule) -> Iterator[Attempt]:
    """Each rank of the sample, and its first trait with each option."""
    first = sample_attempt(game.description, roll)
    if roll.uses("difficulty"):
        first = replace(first, difficulty=usual_difficulty(game.description, roll))
    traits = game.sheet.rolled(first.who) if roll.uses("rank") else ()
    by_rank = {trait.rank: trait for trait in reversed(traits)}
    ranks = sorted(by_rank, reverse=True)[:_MOST_RANKS]
    yield from [replace(first, trait=by_rank[rank].id, rank=rank) for rank in ranks] or [first]
    yield from (replace(first, options=[option]) for option in roll.before.values())


def _roll(game: FileGame, roll: RollRule) -> tuple[list[Element], list[Json]]:
    page: list[Element] = [Heading(f"{_(roll.name)}: {roll.dice.text}")]
    data = []
    for attempt in _attempts(game, roll):
        what = what_is_rolled(game, attempt)
        if attempt.difficulty is not None:
            what = _("{rolled} against {n}", rolled=what, n=attempt.difficulty)
        options = [str(option.name) for option in attempt.options]
        case = {"rank": attempt.rank, "difficulty": attempt.difficulty, "with": options}
        try:
            odds = attempt_odds(what, attempt)
        except Refused as refusal:
            odds = Answer(what, [], {"error": str(refusal)}, _("Refused: {cause}", cause=refusal))
        page.append(f"{what}: {odds.brief}")
        data.append(case | odds.data)
    if good := dict.fromkeys(_(outcome.name) for outcome in roll.outcomes if outcome.success):
        page.append(_("Counted as a success: {names}", names=listing(good, 20)))
    return page, data


def summary(game: FileGame) -> Answer:
    description = game.description
    who = Character(0, "", "party", description.sheet.sampled)
    capacities, counters = game.capacities(Table(), who), game.own_counters(who.traits)
    tracks = [f"{_(track.name)} {capacities[track.key]}" for track in game.tracks]
    page: list[Element] = [
        Pair(_("Sheet"), _(game.sheet.sample)),
        Pair(_("Tracks"), dotted(*tracks)),
    ]
    if counters:
        held = (f"{game.counter_label(key)} {n}" for key, n in counters.items())
        page.append(Pair(_("Counters"), dotted(*held)))
    page += [Pair(_("Warning"), remark) for remark in description.remarks]
    rolls = {}
    for name, roll in description.rolls.items():
        lines, rolls[name] = _roll(game, roll)
        page += lines
    title = _("{title} has no mistake.", title=_(game.title))
    return Answer(
        title, page, {"title": str(game.title), "warnings": description.remarks, "rolls": rolls}
    )
