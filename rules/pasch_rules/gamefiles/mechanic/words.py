"""A game file's roll in words: its rows in the log, its hint line, and its page of the help."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pasch_rules.core.character import Character
from pasch_rules.core.event import EventContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.dice.bounds import bounds
from pasch_rules.dice.formula import Formula
from pasch_rules.dice.tree import terms, value
from pasch_rules.dice.wording import marked_faces, notation_of
from pasch_rules.display.elements import Pair, Row
from pasch_rules.features.consequences import EFFECT
from pasch_rules.gamefiles.description import Description
from pasch_rules.gamefiles.mechanic.damage import all_kinds
from pasch_rules.gamefiles.mechanic.formulas import RollFormulas
from pasch_rules.gamefiles.mechanic.result import FileResult
from pasch_rules.gamefiles.schema import (
    TARGET_PREFIX,
    WEAPON_WORDS,
    AfterOption,
    BeforeOption,
    Costs,
    RollRule,
    uses,
)
from pasch_rules.language import N_, Bilingual, _, spoken
from pasch_rules.refusal import Refused
from pasch_rules.rolls.mechanic import shown_dice
from pasch_rules.text import dotted, listing, signed


def roll_label(game: Rulebook, formulas: RollFormulas) -> str:
    """Return `Grit 2 +1 with careful`, after the roll's name unless that goes without saying."""
    rule, result = formulas.rule, formulas.result
    is_plain = rule.takes_target or rule is next(iter(formulas.description.rolls.values()))
    words = []
    if result.trait is not None:
        rank = result.rank if rule.uses("rank") else None
        words.append(game.trait_label(formulas.who, result.trait, rank))
    elif is_plain and rule.uses("rank"):
        words.append(_("untrained"))
    says_its_name = bool(rule.prefers and words and _(rule.prefers) in words[0].casefold().split())
    if not (is_plain or says_its_name) or not words:
        words.insert(0, _(rule.name))
    if result.modifier:
        words.append(signed(result.modifier))
    if result.modifier_dice:
        dice = notation_of(result.modifier_dice).removeprefix("0")
        words.append(dice if dice.startswith(("+", "-")) else f"+{dice}")
    return " ".join([*words, *_options_taken(formulas)])


def _options_taken(formulas: RollFormulas) -> list[str]:
    names = [_(formulas.rule.before[name].name) for name in formulas.result.before]
    return [_("with {names}", names=listing(names))] if names else []


def attack_label(game: Rulebook, formulas: RollFormulas, target: Character) -> str:
    """Return `Sword vs Goblin 2`. The bonus shows beside the dice, and the row has little room."""
    trait = formulas.result.trait
    what = _(formulas.rule.name) if trait is None else game.trait_label(formulas.who, trait, None)
    return " ".join([_("{what} vs {name}", what=what, name=target.name), *_options_taken(formulas)])


def _shown(description: Description, trait: str) -> str:
    return spoken(trait, description.traits.german.get(trait, trait))


def target_numbers(formulas: RollFormulas) -> str:
    """Return what the roll reads of its target, such as `AC 15`. It is for the GM alone."""
    description, target = formulas.description, formulas.target
    if target is None:
        return ""
    return ", ".join(
        f"{_shown(description, name)} {description.value_of(target, name)}"
        for name in formulas.rule.target_traits
    )


def damage_rows(context: EventContext, formulas: RollFormulas) -> list[Row]:
    """Return the row with the dice of the damage, unless it has none of its own."""
    damage = formulas.result.damage
    if damage is None or not terms(damage.dice):
        return []
    reads_target = any(
        name.startswith(TARGET_PREFIX) for f in formulas.rule.damage_formulas() for name in f.names
    )
    amounts = " + ".join(_with_kind(formulas, n, kind) for kind, n in damage.by_kind.items())
    amounts = amounts or f"{max(value(damage.dice), 0)}, " + _("which does not count")
    # The arithmetic would show the players a foe's armour.
    if reads_target and context.viewer.is_player and context.character(damage.who).side != "party":
        text = _(
            "damage {amounts} (dice: {dice})",
            amounts=amounts,
            dice=marked_faces(damage.dice) or "?",
        )
    else:
        dice = shown_dice(damage.dice) or _("real dice")
        text = _("damage {dice} = {amounts}", dice=dice, amounts=amounts)
    return [Row(text, tone="dim")]


def _with_kind(formulas: RollFormulas, amount: object, kind: str) -> str:
    return f"{amount} {formulas.description.sheet.kind_label(kind)}".rstrip()


def hazard_rows(formulas: RollFormulas) -> list[Row]:
    """Return the row with the dice after `or`, if this is the save that has them."""
    hazard = formulas.result.hazard
    if hazard is None or not marked_faces(hazard.dice):
        return []
    amount = _with_kind(formulas, hazard.total, hazard.kind)
    text = _("damage {dice} = {amounts}", dice=shown_dice(hazard.dice), amounts=amount)
    return [Row(text, tone="dim")]


def attack_notes(game: Rulebook, formulas: RollFormulas) -> Iterator[str]:
    """Yield what the GM should have in mind for an attack: effects, resistances, other weapons."""
    assert formulas.target
    for who in (formulas.who, formulas.target):
        if effects := who.texts(EFFECT.name):
            yield f"{who.name}: {listing(effects, 3)}"
    yield from game.damage_notes(formulas.target, all_kinds(formulas))
    # The GM has to choose among a foe's weapons, and players name their own.
    sheet, who = game.sheet, formulas.who
    others = [weapon for weapon in sheet.weapons(who) if weapon.id != formulas.result.trait]
    if others and who.side == "opponents":
        labels = (sheet.write_trait(weapon, sheet.rank_of(who, weapon.id)) for weapon in others)
        yield _("also: {weapons}", weapons=listing(labels))


def missing_defences(formulas: RollFormulas) -> list[str]:
    """Return a warning for each trait that decides the outcome and that the target lacks."""
    description, target = formulas.description, formulas.target
    if target is None:
        return []
    deciding = {name for o in formulas.rule.outcomes if o.when for name in o.when.names}
    sheet = (*target.traits, *description.sheet.defaults(target))
    message = N_("{name} has no {trait}, so that counts as 0.")
    return [
        _(message, name=target.name, trait=_shown(description, trait))
        for trait in formulas.rule.target_traits
        if TARGET_PREFIX + trait in deciding
        if not (description.holds(trait) or description.traits.find(sheet, trait))
    ]


def damage_hint(formulas: RollFormulas) -> str:
    """Return the dice that the line's damage is made of."""
    if hazard := formulas.result.hazard:
        return _("or {damage}", damage=_with_kind(formulas, notation_of(hazard.dice), hazard.kind))
    if formulas.rule.reads(*WEAPON_WORDS):
        return " + ".join(notation_of(tree) for tree, _kind in formulas.weapon)
    return ""


def sample_formulas(description: Description, rule: RollRule) -> RollFormulas:
    """Return the roll of the sample sheet's first fitting trait, against the sample sheet."""
    sheet = description.sheet
    who = Character(0, "Leila", "party", sheet.sampled)
    traits = sheet.rolled(who) if rule.uses("rank") else ()
    traits = sheet.weapons(who) if rule.reads(*WEAPON_WORDS) else traits
    trait = traits[0].id if traits else None
    rank = sheet.rank_of(who, trait)
    result = FileResult(who=0, roll=rule.name, trait=trait, rank=rank, difficulty=rule.difficulty)
    return RollFormulas(description, result, who, who if rule.takes_target else None)


def usual_difficulty(description: Description, rule: RollRule) -> int:
    """Return a difficulty to show: the file's own, or halfway up what the sample can roll."""
    if rule.difficulty is not None:
        return rule.difficulty
    if not uses(rule.dice, "difficulty"):
        with suppress(Refused):
            return max(sum(bounds(sample_formulas(description, rule).dice.tree)) // 2, 1)
    return 2


def example(
    description: Description, rule: RollRule, rest: str = "", german: str = "", modifier: str = ""
) -> Bilingual:
    """Return a line of this roll for the cast that examples assume."""
    start = " leila {trait}" if rule.uses("rank") and not rule.reads(*WEAPON_WORDS) else " leila"
    if rule.uses("difficulty") and rule.difficulty is None:
        start += f" {usual_difficulty(description, rule)}"
    start += modifier
    versus = (" vs wolf", " gegen wolf") if rule.takes_target else ("", "")
    return Bilingual(
        rule.name + start + versus[0] + rest,
        rule.name.german + start + versus[1] + (german or rest),
    )


def roll_examples(description: Description, rule: RollRule) -> list[str]:
    """Return the example lines of a roll's help."""
    examples: list[str] = [example(description, rule)]
    if rule.reads("hazard"):
        kind = next(iter(description.file.damage.kinds), Bilingual("", ""))
        hazard = f" or 2d6 {kind}".rstrip(), f" oder 2W6 {kind.german}".rstrip()
        examples.insert(0, example(description, rule, *hazard))
    if rule.uses("mod"):
        examples.append(example(description, rule, " for the gate", " für das Tor", " +1"))
    for option in list(rule.before.values())[:2]:
        words = f" with {option.name}", f" mit {option.name.german}"
        examples.append(example(description, rule, *words))
    return examples


def roll_summary(rule: RollRule) -> str:
    """Return what the help says a roll is for: its title, or else the words for its kind."""
    kinds = [
        (rule.takes_target, N_("Attack a target, and mark the damage")),
        (rule.reads("hazard"), N_("Roll to avoid harm, and mark what is left of it")),
        (rule.is_initiative, N_("Roll one initiative. order rolls the rest and starts the turns")),
        (rule.uses("rank"), N_("Roll a trait")),
    ]
    return rule.title or next((text for fits, text in kinds if fits), N_("Roll the game's dice"))


def _amounts(costs: Costs) -> str:
    return ", ".join(f"{formula.text} {_(name)}" for name, formula in costs.items())


def _cost_text(costs: Costs) -> str:
    return _("costs {what}", what=_amounts(costs)) if costs else ""


def _damage_text(damage: Formula | None) -> str:
    return _("damage {formula}", formula=damage.text) if damage else ""


def _before_text(rule: RollRule, option: BeforeOption) -> str:
    said = dotted(
        option.dice.text if option.dice else "",
        f"mod: {option.mod.text}" if option.mod else "",
        f"weapon: {option.weapon.text}" if option.weapon else "",
        _("cancels {name}", name=_(rule.before[option.cancels].name)) if option.cancels else "",
        _cost_text(option.cost),
    )
    return said or (_("changes the outcome") if rule.reads(option.name) else _("is only told"))


def option_label(formulas: RollFormulas, option: BeforeOption) -> str:
    """Return an option as a seat offers it, with its cost as a number where that is known."""
    amounts = []
    for name, formula in option.cost.items():
        known = not (formula.fall_names or formula.counts_faces or uses(formula, "difficulty"))
        amounts.append(f"{formulas.bind(formula).number() if known else formula.text} {_(name)}")
    cost = _("costs {what}", what=", ".join(amounts)) if amounts else ""
    return f"{_(option.name)} ({cost})" if cost else _(option.name)


def after_text(option: AfterOption) -> str:
    """Return what an option after a roll does and costs."""
    rerolls = _("rolls all dice again") if isinstance(option.reroll, str) else ""
    if isinstance(option.reroll, Formula):
        rerolls = _("rolls again each die with {condition}", condition=option.reroll.text)
    adds = _("adds {what}", what=option.add.text) if option.add else ""
    return dotted(rerolls, adds, _cost_text(option.cost), _("once a roll") if option.once else "")


def roll_details(rule: RollRule) -> Sequence[Pair]:
    """Return the lines of a roll's help, which are made of what the file says."""
    lines = [
        Pair(_("Dice"), dotted(rule.dice.text, _damage_text(rule.damage), _cost_text(rule.cost)))
    ]
    if rule.zero:
        lines.append(Pair(_("With no dice"), rule.zero.text))
    for outcome in rule.outcomes:
        when = outcome.when.text if outcome.when else _("otherwise")
        marks = _("marks {what}", what=_amounts(outcome.marks)) if outcome.marks else ""
        lines.append(Pair(_(outcome.name), dotted(when, _damage_text(outcome.damage), marks)))
    for before in rule.before.values():
        lines.append(Pair(_("with {names}", names=_(before.name)), _before_text(rule, before)))
    for after in rule.after.values():
        lines.append(Pair(_("then {name}", name=_(after.name)), after_text(after)))
    return lines
