"""Where a replay stands in its evening."""

from collections.abc import Iterable

from pasch_tui.draw.lines import Line


def timeline(index: int, count: int, chapters: Iterable[int], label: str, width: int) -> Line:
    # The label's room does not depend on the place, so that the marks stay where they are.
    room = 2 * len(label.rpartition("/")[2]) + 1
    length = max(width - room - 3, 2)

    def column(step: int) -> int:
        return step * (length - 1) // max(count - 1, 1)

    head = column(index)
    cells = [("═", "contest")] * head + [("─", "dim")] * (length - head)
    for step in chapters:
        cells[column(step)] = ("│", "chapter")
    cells[head] = ("●", "key")
    return [(" ", ""), *cells, (f" {label:>{room}}", "")]
