"""What a chapter brings."""

from pasch_rules.core.house import ON_OFF, Rule
from pasch_rules.dice.notation import read_dice
from pasch_rules.language import N_
from pasch_rules.text import whole_number


def _chips_roll(text: str) -> str:
    if text.casefold() in {*ON_OFF[1], "none", "keine"} or whole_number(text) == 0:
        return "off"
    return str(CHIPS_RULE.default) if text.casefold() in ON_OFF[0] else read_dice(text).text


CHARGES_RULE = Rule(
    "charges",
    "ladungen",
    2,
    N_("Charges that each present hero gains with a chapter"),
    (0, 1000),
    public=True,
)
CHIPS_RULE: Rule = Rule(
    "chips",
    "chips",
    "1d6",
    N_("The roll for corruption chips with a chapter: dice, or off"),
    words=ON_OFF,
    reader=_chips_roll,
    public=True,
)
