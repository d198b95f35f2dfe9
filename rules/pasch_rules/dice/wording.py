"""A roll in words: what it is going to do, and what became of each die."""

from collections.abc import Iterator

from pasch_rules.dice.tree import Chain, Condition, Dice, Term, Tree, show_faces, terms
from pasch_rules.language import _
from pasch_rules.text import dotted, listing


def in_words(condition: Condition) -> str:
    n = condition.number
    return {
        ">=": _("{n} or more", n=n),
        ">": _("more than {n}", n=n),
        "<=": _("{n} or less", n=n),
        "<": _("less than {n}", n=n),
        "==": _("exactly {n}", n=n),
    }[condition.sign]


def meaning(dice: Dice) -> str:
    """Whether dice are counted or a total is tested, which the notation alone hardly shows."""
    counted = dict.fromkeys(in_words(term.count) for term in terms(dice.tree) if term.count)
    return dotted(
        _("counts dice of {faces}", faces=listing(counted)) if counted else "",
        _("tests the total for {target}", target=in_words(dice.test)) if dice.test else "",
        _("each roll") if dice.times > 1 else "",
    )


def warning(tree: Tree) -> str:
    """About dice that are rolled as written, though something else may have been meant."""
    for term in terms(tree):
        if term.sides in (66, 666):
            return _(
                "That is a die with {n} sides. For six-sided dice read as digits, write d{n}.",
                n=term.sides,
            )
    return ""


def _marked(term: Term) -> str:
    words = [show_faces([face], term.sides) for face in term.faces]
    for place in term.exploded:
        words[place] += "!"
    for place in term.rerolled:
        words[place] = f"({words[place]}r)"
    for place in term.dropped:
        words[place] = f"({words[place]})"
    return " ".join(words)


def shown(tree: Tree) -> str:
    """Every die: `6!` exploded, `(1)` was dropped and `(1r)` rerolled."""
    return " / ".join(_marked(term) for term in terms(tree) if term.faces)


def working(tree: Tree, total: int) -> Iterator[str]:
    if not shown(tree):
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
            yield _("Counted: dice of {faces}", faces=in_words(term.count))
    if isinstance(tree, Chain):
        yield f"{_arithmetic(tree)}  =  {total}"


def _arithmetic(chain: Chain) -> str:
    words = []
    for op, part in (("", chain.parts[0]), *chain.steps()):
        if isinstance(part, Chain):
            binds_tighter = chain.is_sum and not part.is_sum
            words += [op, _arithmetic(part) if binds_tighter else f"({_arithmetic(part)})"]
        else:
            words += [op, str(part.value() if isinstance(part, Term) else part)]
    return " ".join(words).strip()
