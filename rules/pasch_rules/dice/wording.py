"""A roll in words: its notation, what it does, and what became of each die."""

from collections.abc import Callable, Iterator

from pasch_rules.dice.tree import (
    FUDGE,
    Chain,
    Condition,
    Dice,
    Term,
    Tree,
    die_name,
    show_faces,
    summands,
    terms,
)
from pasch_rules.language import _
from pasch_rules.text import dotted, listing


def condition_text(condition: Condition) -> str:
    n = condition.number
    return {
        ">=": _("{n} or more", n=n),
        ">": _("more than {n}", n=n),
        "<=": _("{n} or less", n=n),
        "<": _("less than {n}", n=n),
        "==": _("exactly {n}", n=n),
    }[condition.sign]


def meaning(dice: Dice) -> str:
    """Say whether dice are counted or a total is tested, which the notation hardly shows."""
    counted = dict.fromkeys(condition_text(term.count) for term in terms(dice.tree) if term.count)
    return dotted(
        _("counts dice of {faces}", faces=listing(counted)) if counted else "",
        _("tests the total for {target}", target=condition_text(dice.test)) if dice.test else "",
        _("each roll") if dice.times > 1 else "",
    )


def warning(tree: Tree) -> str:
    """Return a warning about dice such as 1d66, where something else may have been meant."""
    for term in terms(tree):
        if term.sides in (66, 666):
            return _(
                "That is a die with {n} sides. For six-sided dice read as digits, write d{n}.",
                n=term.sides,
            )
    return ""


def _marked(term: Term) -> str:
    """Return a term's faces, with marks on those that exploded or do not count."""
    words = show_faces(term.faces, term.sides).split()
    for place in term.exploded:
        words[place] += "!"
    for place in term.rerolled:
        words[place] = f"({words[place]}r)"
    for place in term.dropped:
        words[place] = f"({words[place]})"
    return " ".join(words)


def marked_faces(tree: Tree) -> str:
    """Return every face: `6!` exploded, `(1)` was dropped and `(1r)` rerolled."""
    return " / ".join(_marked(term) for term in terms(tree) if term.faces)


def shown_sum(tree: Tree) -> str:
    """Return the faces within the roll's arithmetic, as in `17+2` or `[4 3]+1`."""
    if not marked_faces(tree) or isinstance(tree, Term):
        return marked_faces(tree)

    def faces(term: Term) -> str:
        is_one_number = len(term.faces) == 1 and term.sides != FUDGE and not term.count
        return _marked(term) if is_one_number else f"[{_marked(term)}]"

    return _written(tree, faces)


def notation_of(tree: Tree) -> str:
    """Return the tree in dice notation, as in `1d20+5+1d4`."""
    return _written(tree, _term_notation)


def _term_notation(term: Term) -> str:
    if term.digits:
        return die_name(int("6" * term.number))
    text = f"{term.number}{die_name(term.sides)}"
    if term.reroll:
        text += ("rr" if term.until_gone else "ro") + _condition_notation(term.reroll)
    if term.explode:
        text += "!"
    if term.keep or term.drop:
        amount = term.keep or term.drop
        text += f"{'k' if term.keep else 'd'}{'h' if amount > 0 else 'l'}{abs(amount)}"
    return text + "cs" + _condition_notation(term.count) if term.count else text


def _condition_notation(condition: Condition) -> str:
    return f"{condition.sign.replace('==', '')}{condition.number}"


def working(tree: Tree, total: int) -> Iterator[str]:
    """Yield the steps from a roll's faces to its total."""
    if not marked_faces(tree):
        return
    for term in terms(tree):
        yield f"{_marked(term)}  =  {term.value()}"
        rerolled, exploded, dropped = (
            show_faces([term.faces[place] for place in places], term.sides)
            for places in (term.rerolled, term.exploded, term.dropped)
        )
        if rerolled:
            yield _("Rerolled: {faces}", faces=rerolled)
        if exploded:
            yield _("Added a die: {faces}", faces=exploded)
        if dropped:
            yield _("Dropped: {faces}", faces=dropped)
        if term.count:
            yield _("Counted: dice of {faces}", faces=condition_text(term.count))
    if isinstance(tree, Chain):
        yield f"{_written(tree, lambda term: str(term.value()), ' ')}  =  {total}"


def _written(tree: Tree, write: Callable[[Term], str], gap: str = "") -> str:
    """Return the tree's arithmetic, with each term as `write` gives it."""
    if not isinstance(tree, Chain):
        return write(tree) if isinstance(tree, Term) else str(tree)
    if tree.operators[0] in ("min", "max"):
        parts = ", ".join(_written(part, write, gap) for part in tree.parts)
        return f"{tree.operators[0]}({parts})"

    def operand(part: Tree, is_added: bool = False) -> str:
        text = _written(part, write, gap)
        if not isinstance(part, Chain) or part.operators[0] in ("min", "max"):
            return text
        binds_tighter = tree.is_sum and part.operators[0] in ("*", "/")
        return text if binds_tighter or (is_added and part.is_sum) else f"({text})"

    if not tree.is_sum:
        words = [operand(tree.parts[0])]
        for op, part in tree.steps():
            words += [f" {op} " if op.isalpha() and not gap else op, operand(part)]
        return gap.join(words)
    text = ""
    for sign, part in summands(tree):
        if part != 0:
            word = operand(part, is_added=sign > 0)
            if isinstance(part, int):
                word = str(sign * part)
            elif sign < 0:
                word = "-" + word
            op = "-" if word.startswith("-") else "+"
            text += f"{gap}{op}{gap}{word.removeprefix('-').lstrip()}" if text else word
    return text or "0"
