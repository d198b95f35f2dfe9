"""The grammar, over tokens that hold no label.

    roll     = chain [comparison chain]
    chain    = parts joined by the operators of one level, the last level's parts being signed
    signed   = {"+" | "-"} operand
    operand  = number | dice [">=" face] | "(" chain ")"

Another operator is a line in `levels` and in the tree's OPERATORS; another operand, such as a name,
is a branch in `operand`.
"""

from collections.abc import Sequence

from pasch_rules.dice.bounds import bounds, checked_number
from pasch_rules.dice.modifiers import condition, read_term
from pasch_rules.dice.prose.advice import unclear
from pasch_rules.dice.tokens import Token, plain_sign, spelled
from pasch_rules.dice.tree import (
    MOST_BRACKETS,
    OPERATORS,
    Chain,
    Condition,
    Dice,
    Operator,
    Term,
    Tree,
    faces_of,
    terms,
)
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited

_OPERATORS: dict[str, Operator] = {operator: operator for operator in OPERATORS}
_END = Token("end", "", 0, 0)


class Grammar:
    # From the loosest binding to the tightest.
    levels: Sequence[Sequence[str]] = (("+", "-"), ("*", "/"))

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.at = 0
        self.brackets = 0
        self.read: list[int | Term] = []

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else _END

    def take(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def written(self, start: int = 0, stop: int | None = None) -> str:
        return spelled(self.tokens[start:stop])

    def roll(self) -> Dice:
        tree = self.chain()
        dice = Dice(self.written(), tree)
        if self.peek().kind in ("comparison", "test"):
            dice = self._tested(tree)
        if self.peek() is not _END:
            raise Refused(_("{text} does not belong here.", text=cited(self.written(self.at))))
        return dice

    def chain(self, level: int = 0) -> Tree:
        if level == len(self.levels):
            return self.signed()
        parts, operators = [self.chain(level + 1)], []
        while self.peek().text in self.levels[level]:
            operators.append(_OPERATORS[self.take().text])
            parts.append(self.chain(level + 1))
        return Chain(tuple(parts), tuple(operators)) if operators else parts[0]

    def signed(self) -> Tree:
        negative = False
        while self.peek().text in ("+", "-"):
            negative ^= self.take().text == "-"
        tree = self.operand()
        if not negative:
            return tree
        return -tree if isinstance(tree, int) else Chain((0, tree), ("-",))

    def operand(self) -> Tree:
        token = self.take()
        if token.kind == "open":
            return self._bracketed()
        if token.kind not in ("number", "dice"):
            before = cited(self.written(0, self.at - 1)[-30:])
            if token is _END:
                raise Refused(_("A number or dice must follow {before}.", before=before))
            raise Refused(
                _(
                    "A number or dice must follow {before}, not {text}. A label may follow a #.",
                    before=before,
                    text=cited(token.text),
                )
            )
        leaf = self._counted(token) if token.kind == "dice" else checked_number(token.text)
        self.read.append(leaf)
        return leaf

    def _bracketed(self) -> Tree:
        self.brackets += 1
        if self.brackets > MOST_BRACKETS:
            raise Refused(_("Brackets nest at most {most} deep.", most=MOST_BRACKETS))
        tree = self.chain()
        if self.peek().kind in ("comparison", "test"):
            raise Refused(_("In brackets, count dice as in (5d6cs>4). A test comes after them."))
        if self.take().kind != "close":
            raise Refused(_("A bracket is not closed. Write {text}).", text=self.written()[-30:]))
        self.brackets -= 1
        return tree

    def _counted(self, token: Token) -> Term:
        """`>=` and a face count the dice before them, unless something else is added first."""
        term, ahead = read_term(token.text), 2 if self.peek(1).text == "-" else 1
        counts = self.peek().kind == "comparison" and plain_sign(self.peek().text) == ">="
        if not counts or self.peek(ahead).kind != "number":
            return term
        target = checked_number(self.written(self.at + 1, self.at + ahead + 1))
        earlier = [leaf for leaf in self.read if isinstance(leaf, Term)]
        leads = all(other.count for other in earlier) if earlier else not self.read
        # After !, some rollers read a comparison as the faces that explode.
        if term.explode or not (leads and _shows(term, target)):
            return term
        is_one_die = not earlier and term.kept(term.most_dice) == 1
        before, self.at = self.at, self.at + ahead + 1
        if is_one_die and self.peek().kind == "operator" and self.peek(1).kind == "number":
            rest = self.written(before)
            raise _either(self.written(), f"{token.text}cs{rest}", f"({token.text}){rest}")
        return replace(term, count=Condition(">=", target))

    def _tested(self, tree: Tree) -> Dice:
        stop, last = self.at, self.read[-1]
        sign, left = self.take().text, self.written(0, stop)
        target = self.chain()
        if terms(target):
            spelling = f"({left}-({self.written(stop + 1)})){sign}0"
            if self.tokens[stop - 1].kind == "dice" and self.tokens[stop + 1].kind == "number":
                raise _either(self.written(), f"{left}cs{self.written(stop)}", spelling)
            raise Refused(
                _("A total is tested against a number. Write {spelling}.", spelling=spelling)
            )
        self._must_be_one_target(stop)
        number = checked_number(str(bounds(target)[0]))
        if self.tokens[stop - 1].kind == "dice" and isinstance(last, Term) and _shows(last, number):
            asked = f"{sign}{number}"
            if sum(term.kept(term.most_dice) for term in terms(tree)) > 1:
                raise _either(left + asked, self._counting(stop, asked), f"({left}){asked}", sign)
            if plain_sign(sign) == ">=":
                # Without the brackets, the text could read back as counting.
                left = f"({left})"
        return Dice(f"{left}{sign}{number}", tree, test=condition(sign, number))

    def _must_be_one_target(self, stop: int) -> None:
        """In `2d6>=7 +1`, the 1 is as likely meant for the dice as for the 7."""
        for place in range(stop + 2, self.at - 1):
            before, token, after = self.tokens[place - 1 : place + 2]
            if token.text in ("+", "-") and token.start - before.end > after.start - token.end:
                test, bonus = self.written(stop, place), self.written(place)
                left = self.written(0, stop)
                raise unclear(bonus, left + bonus + test, left + test + bonus)

    def _counting(self, stop: int, asked: str) -> str:
        """The roll so far, spelled so that each of its terms counts dice."""
        words = []
        for token, after in zip(self.tokens[:stop], self.tokens[1:], strict=False):
            counted = after.kind == "comparison" and after is not self.tokens[stop]
            is_open = token.kind == "dice" and not counted and "cs" not in token.text.lower()
            words.append(f"{token.text}cs{asked}" if is_open else token.text)
        return "".join(words)


def _shows(term: Term, target: int) -> bool:
    """Whether a comparison with this target could be meant for the single dice."""
    return not (term.count or term.digits) and target in faces_of(term.sides)


def _either(text: str, counting: str, testing: str, sign: str = "") -> Refused:
    message = _(
        "{text} is unclear: {counting} counts dice, {testing} tests the total.",
        text=cited(text),
        counting=counting,
        testing=testing,
    )
    if sign in ("<", ">"):
        message += " " + _("Only {sign}= takes in the number itself.", sign=sign)
    return Refused(message)
