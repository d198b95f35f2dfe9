"""What other rollers and plain speech say of dice, and no label would."""

import re

from pasch_rules.dice.tokens import HIGHEST, LOWEST, NUMBER_WORDS

_N = rf"(?:[0-9]+|{'|'.join(NUMBER_WORDS)})"
_EXPLODE = r"explod(?:e|es|ing)|explodier\w*|acing|aces|[0-9]+[- ]?again"
_REROLL = r"re-?roll(?:ing)?|wiederhol\w+|neu\s+würfeln|nachwürfeln"
_DROP = r"drop|dropped|streich\w*|gestrichen|weglassen|ohne"
_COUNT = r"count|zähle|(?:success(?:es)?|hits?|erfolge?|treffer)\s+(?:on|at|ab|bei)"
_ENDS = rf"{HIGHEST}|{LOWEST}"
_FACES = r"[0-9]+(?:'?s|er)?|ones|einsen|sixes|sechsen"

# Modifiers of Roll20, Foundry, Avrae and Dice Maiden, and our own in the wrong place. Further on in
# a label, those that could name a room or a square are left alone. No roller has both t and x.
_SURE = r"(?:ie|ir|r[or]|t[lh]?(?![0-9]+x)|k[hl]?|[dp][hl]|cs)[<>]?[0-9]+|r1|e6|e10"
_SHORT = rf"{_SURE}|(?:e|i?rg?|ra|f|(?-i:b)|km|xo|cf|[ds]f|m[ias]|min|max|ns|tn)[<>]?[0-9]+"
MODIFIERS = (
    rf"(?i)^(?:(?:{_SHORT})(?-i:[a-z][a-z0-9]*)?(?![\w-])|![!p])",
    r"^(?:ie|k[hl]|d[hl]|r[or]|c[sf]|xo|eadv)(?!\w)",
    rf"(?<![\w-])(?:{_SURE})(?:[a-z][a-z0-9]*)?(?![\w-])",
    rf"""(?ix)\b(?:
        (?:keep|drop|behalte|streiche|{_REROLL}|{_EXPLODE}|{_COUNT})
            (?:\s+(?:the|die|den|all|any|on|bei))?\s*(?:{_FACES})\b\+?
      | (?:keep|take|behalte|nimm|{_DROP})(?:\s+\w+)?\s+(?:{_ENDS})(?:\s+{_N})?\b
      | (?:{_ENDS})(?:\s+würfel|\s+die)?\s+(?:{_DROP}|behalten|zählt|zählen|counts)\b
      | (?:{_FACES})\s+(?:{_REROLL}|{_EXPLODE})\b
      | (?:{_ENDS})\s+{_N}\s+(?:of|von)\b | best\s+of\s+{_N}\b | [0-9]+[- ]?again\b
      | (?-i:min|minimum|max|maximum|mindestens|höchstens)\.?\s+[0-9]+(?=\)|$)
      | (?:bonus|penalty)\s+di(?:e|ce)$
    )""",
    rf"""(?ix)^\(?(?:
        [ex!] | ea | (?:{_EXPLODE})(?:\s+dice)? | (?-i:high|low) | top\s+{_N}
      | (?:(?:the|die|den)\s+)?(?:{_N}\s+)?(?:{_ENDS})(?:\s+{_N})?
      | (?:keep|drop|take)\s+(?:the\s+)?(?:high|low)(?:er)?(?:\s+[0-9]+)?
    )\)?$""",
    r"^[0-9]+\+(?=$|\s+[^\W\d])",
)
POOL_TARGET = r"(?i)\b(?:(?:tn|target|diff|difficulty|schwierigkeit|ab)\s*[0-9]+$|[0-9]+\+(?!\S))"
REPEATS = rf"(?i)(?<!\w)(?:{_N}\s*(?:x|×|times|mal)|twice)\)?$"
# A whole label that asks for arithmetic. Without a number in it, that is 2.
ARITHMETIC = (
    (r"(?i)\(?(?:half|halved|halbiert)\)?", "/"),
    (r"(?i)\(?(?:doubled?|verdoppelt|doppelt)\)?", "*"),
    (rf"(?i)(?:times|mal)\s+{_N}", "*"),
    (rf"(?i)(?:plus|add|bonus|mod|modifier)\s+(?:of\s+)?{_N}", "+"),
    (rf"(?i)(?:minus|subtract|penalty|malus)\s+(?:of\s+)?{_N}", "-"),
)


def number_in(text: str) -> int:
    """The first number, in digits or as a word. 0 if there is none."""
    if digits := re.search("[0-9]{1,9}", text):
        return int(digits[0])
    for number, words in enumerate(NUMBER_WORDS, 1):
        if re.search(rf"(?i)\b(?:{words})(?:mal)?\b", text):
            return number
    return 2 if "twice" in text.lower() else 6 if re.search("sixes|sechsen", text) else 0


def our_modifiers(text: str) -> list[str]:
    """What pasch has for this modifier, given in lower case."""
    n = number_in(text) or 1
    if re.search(_EXPLODE, text) or re.match(r"(?:i?e|xo?|!+p?)(?![a-z])", text):
        return ["!"]
    if re.search(_REROLL, text) or re.match(r"i?r[or]?(?![a-z])", text):
        # To Dice Maiden, r2 takes in the 1.
        faces = [f"<={n}"] if "<" in text else [str(n), f"<={n}"] if n > 1 else ["1"]
        return [kind + face for face in faces for kind in ("ro", "rr")]
    if re.match(r"tl[0-9]", text):
        return [f"cs<={n}"]
    if re.match(r"(?:cs|count|zähle)(?![a-z])", text):
        return [f"cs>={n}", f"cs{n}"] if number_in(text) else ["cs>=4", "cs6"]
    if re.match(rf"th?[0-9]|{_COUNT}", text) or re.match(POOL_TARGET, text):
        return [f"cs>={n}"]
    if short := re.match(r"(k[hl]?|[dp][hl])(?![a-z<>])", text):
        return [short[1].replace("p", "d") + str(n)]
    low, high = re.search(rf"{LOWEST}|low", text), re.search(rf"{HIGHEST}|high|top", text)
    if re.search(_DROP, text):
        return [f"dh{n}" if high else f"dl{n}"]
    if re.match(r"best\s+of", text):
        return ["kh1"]
    if low or high or re.match("keep|behalte", text):
        return [f"kl{n}" if low else f"kh{n}"]
    return []
