"""The help of a game file's commands, made of what the file says."""

from collections.abc import Iterator
from contextlib import suppress

from pasch_rules.core.character import Character
from pasch_rules.dice.bounds import bounds
from pasch_rules.dice.formulas.formula import Formula
from pasch_rules.display.elements import Element, Pair
from pasch_rules.frozen import replace
from pasch_rules.gamefiles.description import After, Before, Costs, Description, RollRule, uses
from pasch_rules.gamefiles.rolls.attempts import Attempt
from pasch_rules.language import Bilingual, _
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted


def roll_summary(roll: RollRule) -> Bilingual:
    names = list(dict.fromkeys(outcome.name for outcome in roll.outcomes))
    english, german = ", ".join(names), ", ".join(name.german for name in names)
    dice = f"{roll.dice.text}: " if names else roll.dice.text
    return Bilingual(dice + english, dice + german)


def usual_difficulty(description: Description, roll: RollRule) -> int:
    """One to show: the file's own, or else halfway up what the sample's first trait can roll."""
    if roll.difficulty is not None:
        return roll.difficulty
    attempt = replace(sample_attempt(description, roll), difficulty=2)
    if uses(roll.dice, "difficulty"):
        return 2
    with suppress(Refused):
        return max(sum(bounds(attempt.dice().tree)) // 2, 1)
    return 2


def sample_attempt(description: Description, roll: RollRule) -> Attempt:
    who = Character(0, "Leila", "party", description.sheet.sampled)
    traits = description.sheet.rolled(who) if roll.uses("rank") else ()
    trait = traits[0].id if traits else None
    return Attempt(description, roll, who, trait, who.rank(trait), difficulty=roll.difficulty)


def roll_line(
    description: Description, roll: RollRule, rest: str = "", german_rest: str = ""
) -> Bilingual:
    """A line for the cast that examples assume."""
    start = " leila {trait}" if roll.uses("rank") else " leila"
    if roll.uses("difficulty") and roll.difficulty is None:
        start += f" {usual_difficulty(description, roll)}"
    return Bilingual(roll.name + start + rest, roll.name.german + start + (german_rest or rest))


def roll_examples(description: Description, roll: RollRule) -> list[str]:
    examples: list[str] = [roll_line(description, roll)]
    if roll.uses("mod"):
        examples.append(roll_line(description, roll, " +1 for the gate", " +1 für das Tor"))
    for option in list(roll.before.values())[:2]:
        examples.append(
            roll_line(description, roll, f" with {option.name}", f" mit {option.name.german}")
        )
    return examples


def _costs(costs: Costs) -> str:
    paid = ", ".join(f"{formula.text} {_(name)}" for name, formula in costs.items())
    return _("costs {what}", what=paid) if paid else ""


def _before(option: Before) -> str:
    return dotted(
        option.dice.text if option.dice else "",
        f"mod: {option.mod.text}" if option.mod else "",
        _costs(option.cost),
    )


def after_text(option: After) -> str:
    rerolls = _("rolls all dice again") if option.reroll == "all" else ""
    if isinstance(option.reroll, Formula):
        rerolls = _("rolls again each die with {condition}", condition=option.reroll.text)
    adds = _("adds {what}", what=option.add.text) if option.add else ""
    return dotted(rerolls, adds, _costs(option.cost), _("once a roll") if option.once else "")


def _details(roll: RollRule) -> Iterator[Pair]:
    yield Pair(_("Dice"), dotted(roll.dice.text, _costs(roll.cost)))
    if roll.zero:
        yield Pair(_("With no dice"), roll.zero.text)
    for outcome in roll.outcomes:
        yield Pair(_(outcome.name), outcome.when.text if outcome.when else _("otherwise"))
    for before in roll.before.values():
        yield Pair(_("with {names}", names=_(before.name)), _before(before))
    for after in roll.after.values():
        yield Pair(_("then {name}", name=_(after.name)), after_text(after))


def roll_details(roll: RollRule) -> list[Element]:
    return [*_details(roll)]
