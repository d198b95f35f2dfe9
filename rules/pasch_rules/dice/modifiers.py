"""Reads one token of dice, such as `4d6rr1kh3`, into a term."""

import re
from functools import lru_cache

from pasch_rules.dice.bounds import checked_number, must_be_few
from pasch_rules.dice.tokens import DIE, MODIFIER, plain_sign
from pasch_rules.dice.tree import FUDGE, SIGNS, Condition, Sign, Term, die_name, faces_of
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited

_SIGNS: dict[str, Sign] = {sign: sign for sign in SIGNS}
_STAGES = {"r": 0, "!": 0, "k": 1, "d": 1, "c": 2}


def condition(sign: str, number: int) -> Condition:
    return Condition(_SIGNS[plain_sign(sign) or "=="], number)


@lru_cache(maxsize=256)
def read_term(text: str) -> Term:
    die = re.match(DIE, text, re.IGNORECASE)
    assert die
    modifiers = re.findall(MODIFIER, text[die.end() :].lower())
    if "".join(modifiers) != text[die.end() :].lower():
        raise Refused(_("Keep or drop once and count once, as in 5d6kh3cs>=4."))
    term = _bare(die["count"], die["sides"].lower())
    if term.digits and modifiers:
        raise Refused(_("{dice} is read as digits, and takes no modifier.", dice=die[0]))
    _must_be_in_order(die[0], modifiers)
    for modifier in modifiers:
        if modifier == "!":
            term = replace(term, explode=True)
        elif modifier[0] in "kd":
            term = _kept(term, modifier)
        elif modifier[0] == "r":
            term = _rerolled(term, die[0], modifier)
        else:
            term = replace(term, count=_condition_of(modifier))
    _must_not_mark_criticals(term, text)
    return term


def _must_not_mark_criticals(term: Term, text: str) -> None:
    """To Roll20, the cs>19 of one d20 only colours the result."""
    count, is_one_d20 = term.count, term.sides == 20 and term.kept(term.number) == 1
    if is_one_d20 and count and count.sign in (">", "==") and count.number > 15:
        dice = text[: text.lower().index("cs")]
        raise Refused(
            _(
                "Criticals are not marked. Write {dice}, or {dice}cs>={n} to count dice.",
                dice=dice,
                n=count.number,
            )
        )


def _bare(count: str, kind: str) -> Term:
    if not count and kind in ("66", "666"):
        return Term(len(kind), 6, digits=True)
    number = checked_number(count or "1")
    sides = FUDGE if kind == "f" else 100 if kind == "%" else checked_number(kind)
    if number < 1 or (sides < 1 and kind != "f"):
        raise Refused(_("A roll needs at least one die with at least one side."))
    must_be_few(number)
    return Term(number, sides)


def _must_be_in_order(die: str, modifiers: list[str]) -> None:
    """Some rollers apply modifiers as written and some in a fixed order, so both must agree."""
    kinds = [modifier[0].replace("d", "k") for modifier in modifiers]
    if kinds.count("!") > 1:
        raise Refused(_("Write {dice}! for dice that explode.", dice=die))
    if kinds.count("r") > 1:
        raise Refused(_("To reroll several faces, write {dice}ro<=2 or {dice}rr<=2.", dice=die))
    if len(set(kinds)) < len(kinds):
        raise Refused(_("Keep or drop once and count once, as in 5d6kh3cs>=4."))
    ordered = sorted(modifiers, key=lambda modifier: _STAGES[modifier[0]])
    if ordered != modifiers:
        raise Refused(
            _(
                "Dice are rerolled and explode, then kept, then counted. Write {spelling}.",
                spelling=die + "".join(ordered),
            )
        )


def _kept(term: Term, modifier: str) -> Term:
    letters = modifier.rstrip("0123456789")
    dice = checked_number(modifier[len(letters) :] or "1")
    if letters[0] == "k":
        if not 1 <= dice <= term.number:
            raise Refused(
                _("Of {n} dice you can keep 1 to {n}, not {keep}.", n=term.number, keep=dice)
            )
        return replace(term, keep=-dice if letters == "kl" else dice)
    if not 1 <= dice < term.number:
        raise Refused(
            _("Of {n} dice you cannot drop {drop}. Try 4d6dl1.", n=term.number, drop=dice)
        )
    return replace(term, drop=dice if letters == "dh" else -dice)


def _condition_of(modifier: str) -> Condition:
    sign = modifier[2:].rstrip("-0123456789")
    return condition(sign, checked_number(modifier[2 + len(sign) :]))


def _rerolled(term: Term, die: str, modifier: str) -> Term:
    when, until_gone = _condition_of(modifier), modifier.startswith("rr")
    if when.sign in ("<", ">"):
        start = f"{die}{modifier[:2]}{when.sign}="
        without = start + str(when.number + (1 if when.sign == ">" else -1))
        raise Refused(
            _(
                "Rollers disagree on whether {text} takes in {n}. Write {without} or {with_it}.",
                text=cited(modifier),
                n=when.number,
                without=without,
                with_it=start + str(when.number),
            )
        )
    faces = faces_of(term.sides)
    if not when.among(faces):
        raise Refused(_("A {die} has no face {face}.", die=die_name(term.sides), face=when.number))
    if until_gone and len(when.among(faces)) == len(faces):
        raise Refused(
            _(
                "{text} would reroll every face for ever. To reroll once, write {spelling}.",
                text=cited(modifier),
                spelling=die + "ro" + modifier[2:],
            )
        )
    return replace(term, reroll=when, until_gone=until_gone)
