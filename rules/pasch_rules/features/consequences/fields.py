"""The three lists on a sheet that the story leaves behind."""

from collections import Counter

from pasch_rules.core.character import Character
from pasch_rules.core.fields import Field
from pasch_rules.core.table import Table
from pasch_rules.features.contests.state import ContestCounts
from pasch_rules.language import N_, ngettext


def hook_lines(table: Table, hero: Character) -> list[str]:
    contests = ContestCounts.of(table).fought.get(hero.id, 0)
    return [
        ngettext(
            "{name} gave up {trait} first in {times} of {n} contest",
            "{name} gave up {trait} first in {times} of {n} contests",
            contests,
            name=hero.name,
            trait=trait,
            times=times,
        )
        # Any other hook was written by the GM, and says what it means.
        if times <= contests and any(known.name == trait for known in hero.traits)
        else f"{hero.name}: {trait}"
        for trait, times in Counter(hero.texts(HOOK.name)).most_common()
    ]


CONSEQUENCE = Field(
    "consequence",
    "konsequenz",
    N_("Consequence"),
    copied=False,
    lifted=True,
    remark=True,
    open_on_foes=True,
    json_key="consequences",
)
EFFECT = Field(
    "effect", "effekt", N_("Effect"), copied=False, lifted=True, remark=True, json_key="effects"
)
HOOK: Field = Field(
    "hook",
    "aufhänger",
    N_("Story hook"),
    copied=False,
    repeats=True,
    audience="gm",
    json_key="hooks",
    lines=hook_lines,
)
