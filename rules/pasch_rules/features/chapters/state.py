"""The present chapter and the GM's corruption chips."""

from typing import Self

from pasch_rules.core.table import LastingState, Table
from pasch_rules.frozen import Count
from pasch_rules.language import _

RECALLED = 3


class ChapterState(LastingState, frozen=True, tag="chapters"):
    number: Count = 0
    title: str = ""
    chips: Count = 0
    # The numbers and titles of the last few chapters.
    recent: tuple[tuple[Count, str], ...] = ()

    def public(self, table: Table) -> Self:
        return type(self)(self.number, self.title, self.chips)


def chapter_name(number: int, title: str) -> str:
    return _("Chapter {n}: {title}", n=number, title=title) if title else _("Chapter {n}", n=number)
