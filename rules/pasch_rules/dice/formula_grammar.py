"""What a formula adds to the grammar of dice: names, comparisons, and, or, min, max and count.

A name or a bracket may stand for any number within dice, as in `(rank)d6kh(keep)`.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from pasch_rules import limits
from pasch_rules.dice.bounds import checked_number
from pasch_rules.dice.grammar import OPERATOR_NAMED, Grammar
from pasch_rules.dice.nodes import FaceCount, Name, Node, OpenDice, Operation, joined, nodes_of
from pasch_rules.dice.terms import read_term, split_dice
from pasch_rules.dice.tokens import DIE, MODIFIER, DiceToken, Unclear, plain_sign, tokenize_dice
from pasch_rules.dice.tree import Term
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, either

_JOINING = {"and": "and", "und": "and", "or": "or", "oder": "or"}
_FUNCTIONS = ("min", "max", "count")
_DIE_LETTERS = ("d", "w")
# Modifiers that need a number, and those that may have one.
_CONDITIONS = ("ro", "rr", "cs")
_SELECTIONS = ("k", "kh", "kl", "dh", "dl")


def _did_you_mean(names: str) -> str:
    return _("Did you mean {names}?", names=names)


def formula_tokens(text: str) -> list[DiceToken]:
    """Return the tokens of a formula, which also has ==, !=, and, or, and dotted names."""
    tokens: list[DiceToken] = []
    for token in tokenize_dice(text):
        before = tokens[-1] if tokens and tokens[-1].end == token.start else None
        if token.text == "=" and before and text[before.start : before.end] in ("=", "!"):
            sign = "!=" if before.text == "!" else "=="
            tokens[-1] = DiceToken("comparison", sign, before.start, token.end)
        elif token.text == "=":
            tokens.append(token._replace(kind="comparison", text="=="))
        elif token.kind == "comparison":
            tokens.append(token._replace(text=plain_sign(token.text)))
        elif before and _ends_dotted_name(tokens, token):
            owner, name = tokens[-2], token.text[1:-1] if token.kind == "quoted" else token.text
            tokens[-2:] = [DiceToken("quoted", f'"{owner.text}.{name}"', owner.start, token.end)]
        elif token.kind == "word" and token.text.casefold() in _JOINING:
            tokens.append(token._replace(kind="joining", text=_JOINING[token.text.casefold()]))
        elif token.kind != "comment":
            tokens.append(token)
    return tokens


def _ends_dotted_name(before: list[DiceToken], token: DiceToken) -> bool:
    if len(before) < 2 or token.kind not in ("word", "quoted"):
        return False
    owner, dot = before[-2:]
    return owner.kind == "word" and dot.text == "." and owner.end == dot.start


class FormulaGrammar(Grammar):
    """Reads a formula. `unknowns` are the names that only the dice settle."""

    def __init__(self, tokens: Sequence[DiceToken], unknowns: Sequence[str], saved: bool) -> None:
        super().__init__(tokens, saved)
        self.names: dict[str, None] = {}
        self.counted_faces: list[Node] = []
        self._unknowns = unknowns

    def formula(self) -> Node:
        """Read all tokens."""
        node = self._expression()
        self._must_be_at_the_end()
        return node

    def _expression(self) -> Node:
        return self._chain(("or",), lambda: self._chain(("and",), self._comparison))

    def _comparison(self) -> Node:
        self._start, first = self._at, len(self._operands)
        left = self._sum()
        if self._peek().kind != "comparison":
            return left
        stop, operands = self._at, self._operands[first:]
        sign, right = self._take().text, self._sum()
        if self._peek().kind == "comparison":
            raise Refused(_("Join two comparisons with and, as in: 7 <= total and total <= 9."))
        self._must_test_the_total(operands, stop, right)
        return joined([left, right], [OPERATOR_NAMED[sign]])

    def _advice(self, before: DiceToken, token: DiceToken) -> str:
        if before.kind == "number" and token.text.lower().startswith(_DIE_LETTERS):
            return _did_you_mean(f"{before.text}{token.text[0]}({token.text[1:]})")
        if before.kind == token.kind == "word":
            return _("A name of several words needs quotes, or _ for its spaces.")
        return ""

    def _operand(self) -> Node:
        number = None
        if not (self._peek().kind == "dice" or self._open_sides_follow()):
            is_digits, node = self._peek().kind == "number", self._plain()
            is_die = self._peek().kind == "dice" and not self._peek().text[0].isdigit()
            if not (is_die or self._open_sides_follow()):
                return node
            number = node if is_digits else Operation((self._without_dice(node),), ())
        return self._counted(self._open_dice(number))

    def _plain(self) -> Node:
        if self._peek().kind not in ("word", "quoted"):
            return super()._plain()
        token = self._take()
        if token.kind == "word" and self._peek().kind == "open":
            return self._called(token.text)
        if token.kind == "word" and (glued := re.fullmatch(r"(?i)(\D+)(d[0-9]+.*)", token.text)):
            advice = _did_you_mean(f"({glued[1]}){glued[2]}")
            raise Refused(_("{text} is no name.", text=cited(token.text)) + " " + advice)
        name = token.text[1:-1] if token.kind == "quoted" else token.text
        self.names[name] = None
        return Name(name)

    def _called(self, typed: str) -> Node:
        """Read the arguments of a function."""
        name = typed.casefold()
        if name not in _FUNCTIONS:
            names = either(get_close_matches(name, _FUNCTIONS) or _FUNCTIONS)
            said = _("There is no function {name}.", name=cited(typed))
            raise Refused(f"{said} " + _did_you_mean(names))
        self._take()
        parts = self._within_brackets(several=name != "count")
        if name == "count":
            self.counted_faces.append(self._without_dice(parts[0]))
            return FaceCount(parts[0])
        if len(parts) < 2:
            raise Refused(_("{name} takes two numbers or more, as in {name}(0, rank).", name=name))
        return joined(parts, [OPERATOR_NAMED[name]] * (len(parts) - 1))

    def _without_dice(self, node: Node) -> Node:
        """Return the node, or refuse it if only the dice could settle it."""
        for leaf in nodes_of(node):
            is_known = isinstance(leaf, Name) and leaf.text.casefold() not in self._unknowns
            if not (is_known or isinstance(leaf, int)):
                raise Refused(_("This number must be known before any die is rolled."))
        return node

    def _open_sides_follow(self) -> bool:
        """Say whether dice such as `d(Might)` start here."""
        is_d = self._peek().kind == "word" and self._peek().text.lower() in _DIE_LETTERS
        return is_d and self._peek(1).kind in ("open", "word", "quoted")

    def _open_dice(self, number: Node | None) -> Term | OpenDice:
        """Read dice that may have names for numbers. `number` is what stood before them."""
        start, head = self._at, self._take().text
        die = head.lstrip("0123456789")
        if die != head:
            number = checked_number(head.removesuffix(die))
        count = "" if number is None else str(number if isinstance(number, int) else limits.DICE)
        text, gaps = self._rest_of_dice(count + die)
        if text != count + die and not re.fullmatch(rf"(?i){DIE}(?:{MODIFIER})*", text):
            raise Refused(_("Cannot read the dice {text}.", text=cited(self._written(start))))
        try:
            term = read_term(text)
        except Unclear as refusal:
            raise Unclear(refusal.reason) if gaps or count + die != head else refusal from None
        if not gaps and isinstance(number, int | None):
            return term
        whole, modifiers = split_dice(text)
        return OpenDice(
            1 if number is None else number,
            gaps.get(whole.end(), term.sides),
            tuple((each, gaps.get(end, each.number)) for end, each in modifiers.items()),
            term,
        )

    def _rest_of_dice(self, text: str) -> tuple[str, dict[int, Node]]:
        """Return the dice with a stand-in for each name or bracket, and those by their end."""
        gaps: dict[int, Node] = {}
        while (token := self._peek()).kind != "end":
            touches, ending = token.start == self._peek(-1).end, text.lower()
            needs_sides = ending.lstrip("0123456789") in _DIE_LETTERS
            selects = touches and token.kind == "open" and ending.endswith(_SELECTIONS)
            if token.kind == "comparison" and ending.endswith(_CONDITIONS):
                text += self._take().text
            elif needs_sides or selects or ending.endswith((*_CONDITIONS, "<", ">", "=")):
                node = self._without_dice(self._plain())
                if token.kind == "number":
                    text += token.text
                else:
                    text += str(limits.SIDES if needs_sides else 1)
                    gaps[len(text)] = Operation((node,), ())
            elif (touches and token.kind in ("word", "dice")) or token.text in ("!", "cs"):
                text += self._take().text
            else:
                break
        return text, gaps
