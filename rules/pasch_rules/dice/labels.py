"""Sorts a free roll's line into the tokens of its dice and the words of its label."""

import re
from collections.abc import Iterable

from pasch_rules.dice.hints import RollSoFar, is_a_name, must_be_a_label, no_label
from pasch_rules.dice.terms import read_term
from pasch_rules.dice.tokens import DiceToken, Unclear, tokenize_dice, unclear
from pasch_rules.dice.tree import Term
from pasch_rules.dice.words import find_advantage, find_target, with_advantage, with_target
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import cited

_OPERANDS = ("dice", "number")
_MARKED = ("quoted", "note", "comment")


def no_dice(line: str) -> Refused:
    """Return the refusal of a line that holds no dice."""
    return Refused(_("{text} is not dice. Try 3d6, 4dF+2, 2d20kh1 or 5d6>=4.", text=cited(line)))


def split_label(line: str) -> tuple[list[DiceToken], str]:
    """Return the tokens of a line for the grammar, and its label."""
    typed = tokenize_dice(line)
    dice = [_checked_term(line, t) for t in typed if t.kind == "dice" and not is_a_name(t)]
    plain = _blanked(line, [(t.start, t.end) for t in typed if t.kind in _MARKED], "#")
    advantage, target = find_advantage(plain, dice), find_target(plain)
    cuts = [words.span() for words in (advantage, target) if words]
    rest = [token for token in typed if not any(start <= token.start < end for start, end in cuts)]
    sorter = _Sorter(line, rest, _blanked(line, cuts, " "))
    tokens = sorter.tokens
    if not any(token.kind == "dice" for token in tokens):
        raise no_dice(line)
    if advantage:
        tokens = with_advantage(line, tokens, advantage)
    if target:
        tokens = with_target(line, tokens, target)
    labels = (" ".join(label.split()) for label in sorter.labels)
    return tokens, ", ".join(filter(None, labels))


def _checked_term(line: str, token: DiceToken) -> Term:
    """Return the term of a dice token, or refuse it with spellings of the whole line."""
    try:
        return read_term(token.text)
    except Unclear as refusal:
        raise refusal.within(line[: token.start], line[token.end :]) from None


def _blanked(line: str, spans: Iterable[tuple[int, int]], filler: str) -> str:
    """Return the line with these parts overwritten, so that all else keeps its place."""
    for start, stop in spans:
        line = line[:start] + filler * (stop - start) + line[stop:]
    return line


class _Sorter:
    """Sorts typed tokens into `tokens` and `labels`. The labels are cut from `text`."""

    def __init__(self, line: str, typed: list[DiceToken], text: str) -> None:
        self.line, self._typed, self._text = line, typed, text
        self.tokens: list[DiceToken] = []
        self.labels: list[str] = []
        self._starts_operand = _operand_starts(typed)
        # Where the roll so far ends, and the label that is being read after it.
        self._end = 0
        self._words: list[DiceToken] = []
        self._label_brackets = self._brackets = 0
        self._sort_tokens()
        self._end_label()

    def _so_far(self) -> RollSoFar:
        return RollSoFar(self.line, tuple(self.tokens), self._end)

    def _sort_tokens(self) -> None:
        place = 0
        while place < len(self._typed):
            token = self._typed[place]
            if token.kind in ("note", "comment"):
                self._add_marked_label(token)
            elif not self.tokens or self.tokens[-1].kind not in (*_OPERANDS, "close"):
                self._keep(token)
                if not self._starts_operand[place] and token.text not in ("+", "-", "("):
                    return
            elif self._is_bracketed_bonus(place):
                self._end_label()
                self._keep(self._typed[place + 1])
                self._keep(self._typed[place + 2])
                place += 3
                self._end = self._typed[place].end
            elif self._goes_on(place):
                is_apart = self.line[self.tokens[-1].end : token.start].strip() != ""
                self._end_label()
                # After a label, a comparison is not one of the dice's own modifiers.
                is_test = is_apart and token.kind == "comparison"
                self._keep(token._replace(kind="test") if is_test else token)
            else:
                self._add_word(token)
            place += 1

    def _keep(self, token: DiceToken) -> None:
        self._brackets += {"open": 1, "close": -1}.get(token.kind, 0)
        self.tokens.append(token)
        self._end = token.end

    def _is_bracketed_bonus(self, place: int) -> bool:
        """Say whether a bonus such as `(+5)` starts here."""
        ahead = self._typed[place : place + 4]
        kinds = [token.kind for token in ahead]
        return (
            not self._label_brackets
            and kinds in (["open", "operator", kind, "close"] for kind in _OPERANDS)
            and ahead[1].text in "+-"
        )

    def _goes_on(self, place: int) -> bool:
        """Say whether the roll goes on with this token, after a term or a label."""
        token = self._typed[place]
        if token.kind == "close":
            return not self._label_brackets and (self._brackets > 0 or not self._words)
        if token.kind not in ("operator", "comparison"):
            return False
        if not self._starts_operand[place + 1]:
            return not self._words
        self._must_be_times(place)
        if not self._words:
            return True
        before, after = self._words[-1], self._typed[place + 1]
        joined = before.end == token.start and token.end == after.start
        is_range = before.kind == "number" and token.kind == "operator" and token.text != "+"
        if is_range and joined:
            return False
        is_sign = token.text == "-" and token.end == after.start
        if self._label_brackets or (is_sign and joined) or (is_range and not is_sign):
            label, roll = self.line[self._words[0].start :], self._so_far()
            as_term = (
                roll.text + token.text + after.text + roll.rest_without(token.start, after.end)
            )
            spellings = [as_term] if token.text in ("+", "-") else []
            raise unclear(label, *spellings, f"{roll.text} # {label}")
        return True

    def _must_be_times(self, place: int) -> None:
        """Refuse an x that other rollers read otherwise: 3d6x6 explodes, 4d6kh3 x6 repeats."""
        last, (token, number) = self.tokens[-1], self._typed[place : place + 2]
        if self.line[token.start : token.end].lower() != "x" or number.kind != "number":
            return
        term = read_term(last.text) if last.kind == "dice" else None
        explodes = term and last.end == token.start and number.text == str(term.sides)
        is_a_check = term and (term.keep or term.drop or term.sides == 20)
        is_apart = self._words or (last.kind == "number" and last.end < token.start)
        repeats = len(number.text) == 1 and (is_a_check or (is_apart and token.end == number.start))
        if explodes or repeats:
            raise no_label(self._so_far(), token.start, number.end)

    def _add_word(self, token: DiceToken) -> None:
        if self.tokens[0].kind == "number" and len(self.tokens) == 1:
            raise no_dice(self.line)
        attached = token.start == self.tokens[-1].end and token.kind != "quoted"
        if attached and re.match(r"[:,]\s+[^\W\d]", self.line[token.start :]):
            return
        if attached:
            word = re.split(r"[\s+]|(?<=\w)-", self.line[token.start :])[0]
            raise no_label(self._so_far(), token.start, token.start + len(word))
        self._label_brackets += {"open": 1, "close": -1}.get(token.kind, 0)
        self._label_brackets = max(self._label_brackets, 0)
        self._words.append(token)

    def _add_marked_label(self, token: DiceToken) -> None:
        if token.kind == "note":
            self._end_label()
            self.labels.append(token.text[1:-1])
        elif self._words and token.text[1:2].isdigit():
            self._words.append(token)  # as in "room #3"
        else:
            self._end_label()
            self.labels.append(self.line[token.start + 1 :])

    def _end_label(self) -> None:
        words, self._words, self._label_brackets = self._words, [], 0
        if not words:
            return
        start, stop = words[0].start, words[-1].end
        if len(words) == 1 and words[0].kind == "quoted":
            self.labels.append(self.line[start + 1 : stop - 1].replace('""', '"'))
            return
        if plain := [word for word in words if word.kind not in _MARKED]:
            quoted = [(word.start, word.end) for word in words if word.kind in _MARKED]
            text = _blanked(self._text, quoted, "_")[plain[0].start : plain[-1].end]
            must_be_a_label(self._so_far(), plain, text)
        self.labels.append(self._text[start:stop].strip(", "))


def _operand_starts(tokens: list[DiceToken]) -> list[bool]:
    """Return for each place whether a number or dice stand there, after signs and brackets."""
    starts = [False]
    for token in reversed(tokens):
        starts.append(token.kind in _OPERANDS or (token.text in ("+", "-", "(") and starts[-1]))
    return starts[::-1]
