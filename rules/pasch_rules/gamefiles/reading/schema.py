"""The keys of a game file. Each has a default, so that reading goes on after a mistake."""

from typing import Literal

from pasch_rules.frozen import Frozen

# A formula, which may be a bare number.
Written = str | int
Clearing = Literal["never", "evening", "chapter", "end"]


class SheetKeys(Frozen, frozen=True):
    sample: str = ""
    lists: list[str] = []
    values: list[str] = []
    ranks: dict[str, int] = {}
    difficulties: dict[str, int] | None = None


class TrackKeys(Frozen, frozen=True):
    boxes: Written | None = None
    clears: Clearing = "never"
    out: bool | Literal["beyond"] = True
    whole: bool = False


class CounterKeys(Frozen, frozen=True):
    start: Written = 0
    max: Written | None = None
    chapter: Written = 0


class OutcomeKeys(Frozen, frozen=True):
    name: str | None = None
    when: str | None = None
    success: bool | Literal["partly"] | None = None


class BeforeKeys(Frozen, frozen=True):
    dice: Written | None = None
    zero: Written | None = None
    mod: Written | None = None
    cost: dict[str, Written] = {}


class AfterKeys(Frozen, frozen=True):
    add: Written | None = None
    reroll: str | None = None
    once: bool = False
    cost: dict[str, Written] = {}


class RollKeys(Frozen, frozen=True):
    dice: Written | None = None
    zero: Written | None = None
    difficulty: int | None = None
    score: str | None = None
    outcomes: list[OutcomeKeys] = []
    cost: dict[str, Written] = {}
    before: dict[str, BeforeKeys] = {}
    after: dict[str, AfterKeys] = {}


class FileKeys(Frozen, frozen=True):
    title: str = ""
    credit: str = ""
    sheet: SheetKeys = SheetKeys()
    tracks: dict[str, TrackKeys] = {}
    counters: dict[str, CounterKeys] = {}
    rolls: dict[str, RollKeys] = {}
    german: dict[str, str] = {}
