"""Parts the words of a free roll from its terms, so that no label swallows a term."""

import re

from pasch_rules.dice.modifiers import read_term
from pasch_rules.dice.prose.advice import as_operand, must_be_a_label, no_dice, unclear, unreadable
from pasch_rules.dice.tokens import Token, spelled, tokenize
from pasch_rules.dice.tree import Term
from pasch_rules.language import _
from pasch_rules.refusal import Refused

_OPERANDS = ("dice", "number")
_ADVANTAGE = r"""(?ix)
    (?:\b(?!adv|dis|vorteil|nachteil)(?P<before>\w+/?)\s+)?\(?(?<![\w-])
    (?P<word>adv(?:antage)?|vorteil|(?P<low>dis(?:adv(?:antage)?)?|nachteil))(?![\w-])\.?\)?"""
_LEAD_INS = ("with", "w/", "at", "mit", "im")
_IN_PROSE = ("no", "without", "an", "the", "take", "create", "ohne", "kein", "einen", "den")


class Labelled:
    """A line as `tokens`, which are for the grammar, and `labels`."""

    def __init__(self, line: str) -> None:
        self.line = line
        self.tokens: list[Token] = []
        self.labels: list[str] = []
        self._typed = tokenize(line)
        self._starts_operand = _operand_starts(self._typed)
        # The label that is being read, and the brackets that are open in it and in the roll.
        self._words: list[Token] = []
        self._label_brackets = self._brackets = 0
        self._advantage: re.Match[str] | None = None
        self._sift()
        self._end_label()
        self._apply_advantage()

    def _sift(self) -> None:
        place = 0
        while place < len(self._typed):
            token = self._typed[place]
            if token.kind in ("note", "comment"):
                self._marked_label(token)
            elif not self.tokens or self.tokens[-1].kind not in (*_OPERANDS, "close"):
                self._keep(token)
                if not self._starts_operand[place] and token.text not in ("+", "-", "("):
                    return
            elif self._is_bracketed_bonus(place):
                self._end_label()
                self.tokens += self._typed[place + 1 : place + 3]
                place += 3
            elif self._goes_on(place):
                is_apart = self.line[self.tokens[-1].end : token.start].strip() != ""
                self._end_label()
                # After a label, a comparison is not one of the dice's own modifiers.
                is_test = is_apart and token.kind == "comparison"
                self._keep(token._replace(kind="test") if is_test else token)
            else:
                self._add_word(token)
            place += 1

    def _keep(self, token: Token) -> None:
        self._brackets += {"open": 1, "close": -1}.get(token.kind, 0)
        self.tokens.append(token)

    def _is_bracketed_bonus(self, place: int) -> bool:
        ahead = self._typed[place : place + 4]
        kinds = [token.kind for token in ahead]
        return (
            not self._label_brackets
            and kinds in (["open", "operator", kind, "close"] for kind in _OPERANDS)
            and ahead[1].text in "+-"
        )

    def _goes_on(self, place: int) -> bool:
        """Whether the roll goes on with this token, after a term or a label."""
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
            label = self.line[self._words[0].start :]
            roll = spelled(self.tokens)
            raise unclear(label, f"{roll}{token.text}{after.text}", f"{roll} # {label}")
        return True

    def _must_be_times(self, place: int) -> None:
        """To other rollers, the x of 3d6x6 explodes and that of 4d6kh3 x6 repeats."""
        last, (token, number) = self.tokens[-1], self._typed[place : place + 2]
        if self.line[token.start : token.end].lower() != "x" or number.kind != "number":
            return
        term = read_term(last.text) if last.kind == "dice" else None
        typed, roll = self.line[token.start : number.end], spelled(self.tokens)
        if term and last.end == token.start and number.text == str(term.sides):
            raise unclear(typed, f"{roll}*{number.text}", f"{roll}!")
        is_a_check = term and (term.keep or term.drop or term.sides == 20)
        is_apart = self._words or (last.kind == "number" and last.end < token.start)
        if len(number.text) == 1 and (is_a_check or (is_apart and token.end == number.start)):
            product = f"{as_operand(self.tokens)}*{number.text}"
            raise unclear(typed, product, f"{number.text}x {roll}")

    def _add_word(self, token: Token) -> None:
        attached = token.start == self.tokens[-1].end and token.kind != "quoted"
        if attached and re.match(r"[:,]\s+[^\W\d]", self.line[token.start :]):
            return
        if attached and not re.fullmatch(_ADVANTAGE, token.text):
            self._must_have_dice()
            word = re.split(r"[\s+]|(?<=\w)-", self.line[token.start :])[0]
            raise unreadable(word, self.tokens, self.line[token.start + len(word) :])
        self._label_brackets += {"open": 1, "close": -1}.get(token.kind, 0)
        self._label_brackets = max(self._label_brackets, 0)
        self._words.append(token)

    def _must_have_dice(self) -> None:
        if self._typed[0].kind == "number" and len(self.tokens) == 1:
            raise no_dice(self.line)

    def _marked_label(self, token: Token) -> None:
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
        self._must_have_dice()
        text = self.line[words[0].start : words[-1].end]
        if len(words) == 1 and words[0].kind == "quoted":
            self.labels.append(text[1:-1].replace('""', '"'))
            return
        # Blanked out, what is quoted cannot be mistaken, and the places in the line still hold.
        bare = "".join(_blanked(self.line, words))
        plain = [word for word in words if word.kind not in ("quoted", "comment")]
        for match in reversed(list(re.finditer(_ADVANTAGE, bare))):
            if self._means_advantage(match):
                if self._advantage:
                    raise Refused(_("Give advantage or disadvantage once."))
                self._advantage = match
                before = (match["before"] or "with").lower()
                start = match.start() if before in _LEAD_INS else match.end("before")
                text = text[:start] + " " * (match.end() - start) + text[match.end() :]
                cut = range(words[0].start + start, words[0].start + match.end())
                plain = [word for word in plain if word.start not in cut]
        if plain:
            line = " " * words[0].start + bare + self.line[words[-1].end :]
            must_be_a_label(line, plain, self.tokens)
        self.labels.append(text.strip(", "))

    def _means_advantage(self, match: re.Match[str]) -> bool:
        dice = [read_term(token.text) for token in self.tokens if token.kind == "dice"]
        before = (match["before"] or "").lower()
        if before in _IN_PROSE or any(term.keep or term.drop for term in dice):
            return False
        is_alone = match[0] == match.string and before in ("", "with", "mit")
        is_short = match["word"].lower() in ("adv", "dis") or before in ("with", "mit")
        return is_alone or is_short or any(term.sides == 20 for term in dice)

    def _apply_advantage(self) -> None:
        dice = [place for place, token in enumerate(self.tokens) if token.kind == "dice"]
        if not (self._advantage and dice):
            return
        keep = "kl" if self._advantage["low"] else "kh"
        twenties = [place for place in dice if read_term(self.tokens[place].text).sides == 20]
        token = self.tokens[(twenties or dice)[0]]
        term, die = read_term(token.text), token.text.lstrip("0123456789")
        if len(twenties) != 1 or term != Term(1, 20, term.reroll, term.until_gone):
            kept = 1 if term.sides == 20 else term.number
            word = self._advantage["word"]
            roll = spelled(self.tokens)
            spelling = roll.replace(token.text, f"{kept + 1}{die}{keep}{kept}", 1)
            raise unclear(word, spelling, f'{roll} "{word}"')
        self.tokens[twenties[0]] = token._replace(text=f"2{die}{keep}1")


def _operand_starts(tokens: list[Token]) -> list[bool]:
    """For each place, whether a number or dice stand there, after any signs and brackets."""
    starts = [False]
    for token in reversed(tokens):
        starts.append(token.kind in _OPERANDS or (token.text in ("+", "-", "(") and starts[-1]))
    return starts[::-1]


def _blanked(line: str, words: list[Token]) -> list[str]:
    pieces, at = [], words[0].start
    for word in words:
        is_text = word.kind in ("quoted", "comment")
        typed = "_" * (word.end - word.start) if is_text else line[word.start : word.end]
        pieces.append(line[at : word.start] + typed)
        at = word.end
    return pieces
