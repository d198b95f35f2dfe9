"""A formula's tokens: those of dice, with the signs and words that only formulas have."""

from pasch_rules.dice.tokens import Token, plain_sign, tokenize
from pasch_rules.language import _
from pasch_rules.refusal import Refused

_LONGEST = 1_000
_JOINING = {"and": "and", "und": "and", "or": "or", "oder": "or"}


def formula_tokens(text: str) -> tuple[Token, ...]:
    if len(text) > _LONGEST:
        raise Refused(_("A formula has at most {most} characters.", most=_LONGEST))
    tokens: list[Token] = []
    for token in tokenize(text):
        before = tokens[-1] if tokens and tokens[-1].end == token.start else None
        if token.text == "=" and before and text[before.start : before.end] in ("=", "!"):
            sign = "!=" if before.text == "!" else "=="
            tokens[-1] = Token("comparison", sign, before.start, token.end)
        elif token.text == "=":
            tokens.append(token._replace(kind="comparison", text="=="))
        elif token.kind == "comparison":
            tokens.append(token._replace(text=plain_sign(token.text)))
        elif token.kind == "word" and token.text.casefold() in _JOINING:
            tokens.append(token._replace(kind="joining", text=_JOINING[token.text.casefold()]))
        elif token.kind != "comment":
            tokens.append(token)
    if not tokens:
        raise Refused(_("The formula is empty."))
    return tuple(tokens)
