"""What a formula adds to the grammar of dice.

    formula  = chain, with levels for `or`, `and` and comparisons above those of arithmetic
    operand  = number | name | function | "(" formula ")" | [operand] dice
    dice     = as in a roll, where a name or a bracket may stand for any of its numbers

Names are looked up while it is read, so the result is a tree like that of any other roll.
"""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from pasch_rules import limits
from pasch_rules.dice.bounds import bounds, checked_number
from pasch_rules.dice.grammar import Grammar
from pasch_rules.dice.modifiers import read_term
from pasch_rules.dice.tokens import DIE, MODIFIER, Token
from pasch_rules.dice.tree import (
    MOST_BRACKETS,
    Chain,
    Condition,
    Operator,
    Term,
    Tree,
    faces_of,
    value,
)
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, either

# What a name stands for.
Scope = Callable[[str], Tree]

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_EXTREMES: dict[str, Operator] = {"min": "min", "max": "max"}
_FUNCTIONS = (*_EXTREMES, "count")
_DIE_LETTERS = ("d", "w")
# Modifiers that need a number, and those that may have one.
_CONDITIONS = ("ro", "rr", "cs")
_SELECTIONS = ("k", "kh", "kl", "dh", "dl")
# In place of no dice, so that what follows them is still read.
_ANY_DIE = Term(1, limits.SIDES)


def counted(face: int) -> Term:
    """Stands for `count(FACE)` until the dice are known."""
    return Term(1, 1, count=Condition("==", face))


def _computed(number: int, die: str) -> Term | None:
    """Of fewer dice than are to be kept, all are."""
    if number < 1 or die[1] == "0":
        return None
    die = re.sub(r"(?i)(k[hl]?)([0-9]+)", lambda kept: f"{kept[1]}{min(int(kept[2]), number)}", die)
    return read_term(f"{number}{die}")


class FormulaGrammar(Grammar):
    levels = (("or",), ("and",), _COMPARISONS, *Grammar.levels)

    def __init__(self, tokens: Sequence[Token], scope: Scope, on_trial: bool = False) -> None:
        """`on_trial`, only the form counts: the names stand for no real numbers yet."""
        super().__init__(tokens)
        self.scope, self.on_trial = scope, on_trial
        self.has_dice = self.counts_faces = False

    def formula(self) -> Tree:
        tree = self.chain()
        if self.at < len(self.tokens):
            raise self._out_of_place()
        return tree

    def _out_of_place(self) -> Refused:
        token, before = self.peek(), self.peek(-1) if self.at else None
        if token.kind == "end":
            return Refused(_("It ends too early, after {text}.", text=cited(self.peek(-1).text)))
        said = _("{text} does not belong here.", text=cited(token.text))
        if before and before.kind == "number" and token.text.lower().startswith(_DIE_LETTERS):
            spelling = f"{before.text}{token.text[0]}({token.text[1:]})"
            said += " " + _("Did you mean {names}?", names=spelling)
        elif before and before.kind == token.kind == "word":
            said += " " + _("A name of several words needs quotes, or _ for its spaces.")
        return Refused(said)

    def chain(self, level: int = 0) -> Tree:
        tree = super().chain(level)
        if isinstance(tree, Chain) and self.levels[level:][:1] == (_COMPARISONS,):
            is_own = tree.operators[0] in _COMPARISONS
            if is_own and len(tree.operators) > 1:
                raise Refused(_("Join two comparisons with and, as in: 7 <= total and total <= 9."))
        return self._folded(tree)

    def _folded(self, tree: Tree) -> Tree:
        if not isinstance(tree, Chain) or not all(isinstance(part, int) for part in tree.parts):
            return tree
        if self.on_trial:
            return 1
        bounds(tree)
        return value(tree)

    def operand(self) -> Tree:
        token, start = self.peek(), self.at
        if token.kind == "dice" or self._sides_follow():
            return self._dice(None, start)
        first = self._plain()
        is_die = self.peek().kind == "dice" and not self.peek().text[0].isdigit()
        if is_die or self._sides_follow():
            return self._dice(self._constant(first), start)
        self.read.append(0)
        return first

    def _sides_follow(self) -> bool:
        is_d = self.peek().kind == "word" and self.peek().text.lower() in _DIE_LETTERS
        return is_d and self.peek(1).kind in ("open", "word", "quoted")

    def _plain(self) -> Tree:
        """An operand that is not dice itself."""
        if self.peek().kind not in ("number", "open", "word", "quoted"):
            raise self._out_of_place()
        token = self.take()
        if token.kind == "number":
            return checked_number(token.text)
        if token.kind == "open":
            return self._within_brackets(several=False)[0]
        if token.kind == "quoted":
            return self.scope(token.text[1:-1])
        if self.peek().kind == "open":
            return self._called(token.text)
        if glued := re.fullmatch(r"(?i)(\D+)(d[0-9]+.*)", token.text):
            said = _("{text} is no name.", text=cited(token.text))
            meant = f"({glued[1]}){glued[2]}"
            raise Refused(said + " " + _("Did you mean {names}?", names=meant))
        return self.scope(token.text)

    def _within_brackets(self, several: bool) -> list[Tree]:
        self.brackets += 1
        if self.brackets > MOST_BRACKETS:
            raise Refused(_("Brackets nest at most {most} deep.", most=MOST_BRACKETS))
        outside, self.read = self.read, []
        parts = [self.chain()]
        while several and self.peek().text == ",":
            self.take()
            self.read = []
            parts.append(self.chain())
        if self.peek().kind == "end":
            raise Refused(_("A bracket is not closed."))
        if self.peek().kind != "close":
            raise self._out_of_place()
        self.take()
        self.brackets, self.read = self.brackets - 1, outside
        return parts

    def _called(self, typed: str) -> Tree:
        name = typed.casefold()
        if name not in _FUNCTIONS:
            names = either(get_close_matches(name, _FUNCTIONS) or _FUNCTIONS)
            said = _("There is no function {name}.", name=cited(typed))
            raise Refused(f"{said} " + _("Did you mean {names}?", names=names))
        self.take()
        parts = self._within_brackets(several=name != "count")
        if name == "count":
            self.counts_faces = True
            return counted(self._constant(parts[0]))
        if len(parts) < 2:
            raise Refused(_("{name} takes two numbers or more, as in {name}(0, rank).", name=name))
        return self._folded(Chain(tuple(parts), (_EXTREMES[name],) * (len(parts) - 1)))

    def _constant(self, tree: Tree) -> int:
        if not isinstance(tree, int):
            raise Refused(_("This number must be known before any die is rolled."))
        return tree

    def _dice(self, number: int | None, start: int) -> Tree:
        """`number` is what stood before them. No dice, and dice without sides, are worth 0."""
        self.has_dice = True
        number_fixed = all(token.kind == "number" for token in self.tokens[start : self.at])
        head = self.take().text
        die = head.lstrip("0123456789")
        if die != head:
            number = checked_number(head.removesuffix(die))
        if self.on_trial and number is not None:
            number = min(number, limits.DICE) if number_fixed else limits.DICE
        rest = self._completed(die)
        if rest != die and not re.fullmatch(rf"(?i){DIE}(?:{MODIFIER})*", rest):
            written = cited(self.written(start, self.at))
            raise Refused(_("Cannot read the dice {text}.", text=written))
        if number_fixed and rest == die:
            term: Term | None = read_term(rest if number is None else f"{number}{rest}")
        else:
            term = _computed(1 if number is None else number, rest)
        sides_fixed = die.lower() not in _DIE_LETTERS
        leaf = self._compared(term or _ANY_DIE, start, number_fixed, sides_fixed)
        self.read.append(leaf)
        return leaf if term else 0

    def _completed(self, text: str) -> str:
        """The rest of the dice in plain notation, with a number for each name and bracket."""
        while (token := self.peek()).kind != "end":
            touches = token.start == self.peek(-1).end
            if text.lower() in _DIE_LETTERS:
                sides = self._constant(self._plain())
                text += str(100 if self.on_trial else max(sides, 0))
            elif token.kind == "comparison" and text.lower().endswith(_CONDITIONS):
                text += self.take().text
            elif text.lower().endswith((*_CONDITIONS, "<", ">", "=")) or (
                touches and token.kind == "open" and text.lower().endswith(_SELECTIONS)
            ):
                text += str(self._constant(self._plain()))
            elif (touches and token.kind in ("word", "dice")) or token.text in ("!", "cs"):
                text += self.take().text
            else:
                break
        return text

    def _compared(self, term: Term, start: int, number_fixed: bool, sides_fixed: bool) -> Term:
        """As in a roll, `>=` and a face count dice. What is meant never hangs on a name's value."""
        sign, target = self.peek(), self.peek(1)
        if sign.kind != "comparison" or term.count or term.digits:
            return term
        face = checked_number(target.text) if target.kind == "number" else None
        if face is not None and sides_fixed and face not in faces_of(term.sides):
            return term
        leads = all(isinstance(leaf, Term) and leaf.count for leaf in self.read)
        is_one_die = number_fixed and term.kept(term.number) == 1
        is_pool = leads and not term.explode and (sides_fixed or not number_fixed)
        goes_on = self.peek(2).kind == "operator" and self.peek(3).kind != "dice"
        if face is not None and sign.text == ">=" and is_pool and not (is_one_die and goes_on):
            self.at += 2
            return replace(term, count=Condition(">=", face))
        if is_one_die or not leads:
            return term
        dice, asked = self.written(start, self.at), sign.text + self.written(self.at + 1)[:20]
        counting, testing = f"{dice}cs{asked}", f"({dice}){asked}"
        raise Refused(
            _(
                "{text} is unclear: {counting} counts dice, {testing} tests the total.",
                text=cited(dice + asked),
                counting=counting,
                testing=testing,
            )
        )
