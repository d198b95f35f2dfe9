"""Decides which of the names and tables in notes are characters."""

from collections.abc import Sequence

from pasch_rules import Refused
from pasch_rules.core.character import Side
from pasch_rules.features.roster.arrivals import Draft
from pasch_rules.features.roster.copies import split_count
from pasch_rules.language import _
from pasch_rules.text import cited
from pasch_sessions.documents.characters import columns, shapes
from pasch_sessions.documents.characters.candidates import Candidate, NoteTable, is_plain
from pasch_sessions.documents.characters.roster import FileRoster, LeftOut, at_line
from pasch_sessions.documents.characters.vocabulary import NAME


def add_characters(
    roster: FileRoster, found: Sequence[Candidate | NoteTable], sides: set[Side | None]
) -> None:
    """Add those who are characters. `sides` are those that the notes have headings for."""
    found = [one for one in found if isinstance(one, Candidate) or not one.joins_its_owner(roster)]
    for named in (one for one in found if isinstance(one, Candidate)):
        _take_from_a_subtitle(named)
    # What is doubtful counts only where the notes have nobody else.
    is_alone = not roster.has_stat_blocks and not any(_is_sure(roster, one) for one in found)
    for one in found:
        try:
            if isinstance(one, Candidate):
                _add_candidate(roster, one, bool(sides), is_alone)
            else:
                _add_table(roster, one, sides, is_alone)
        except Refused as refusal:
            place = (
                (one.line.number, one.line.text)
                if isinstance(one, Candidate)
                else (one.rows[0][0], "")
            )
            roster.left_out.append(LeftOut(*place, str(refusal)))


def _take_from_a_subtitle(named: Candidate) -> None:
    """Move traits up from a subtitle, such as `Ferrywoman` below `### Orla`."""
    is_name = named.name and named.line.level and (named.side or named.line.level > 1)
    holders = [child for child in named.children if child.traits]
    if is_name and not named.traits and len(holders) == 1:
        child = holders[0]
        if is_plain(child.line) and child.name == child.line.text and not split_count(child.name):
            named.traits, named.taken = child.traits, named.taken + child.taken
            named.fields += child.fields
            child.traits, child.taken = (), []


def _is_sure(roster: FileRoster, one: Candidate | NoteTable) -> bool:
    """Return whether this is a character, or a table of them, whatever else the notes have."""
    if isinstance(one, NoteTable):
        roles = set(columns.roles_of(roster, shapes.turned(one.rows))) if _has_names(one) else None
        return bool(roles and (one.side or roles & {"trait", "sheet", "side", "named rank"}))
    line = one.line
    if one.aside or not one.name:
        return False
    if one.traits:
        if roster.has_stat_blocks:
            # Beside stat blocks, lore with a number in it is more likely than a further sheet.
            return (bool(one.side) + one.inline + one.has_a_clear_sheet) > 1
        return bool(one.side or not line.level or one.has_a_clear_sheet)
    is_group = any(child.traits and child.line.kind == "item" for child in one.children)
    if one.side == "opponents" and split_count(one.name) and not line.level and not is_group:
        return True
    is_listed = line.kind == "item" or (line.text.endswith(":") and not is_group)
    is_a_remark = roster.has_stat_blocks and one.side == "opponents"
    return bool(
        one.side and is_listed and not is_a_remark and not (one.parent and one.parent.traits)
    )


def _add_candidate(roster: FileRoster, named: Candidate, has_sides: bool, is_alone: bool) -> None:
    """Add a candidate who is a character under a side, or else leave its lines out."""
    line = named.line
    if named.broken and (named.traits or named.inline):
        return
    is_listed = roster.side and line.kind == "item" and named.name and not named.children
    is_doubtful = bool(named.traits or is_listed) and not named.aside
    is_character = _is_sure(roster, named) or (is_alone and is_doubtful)
    if is_character and (named.side or (roster.side and named.has_a_clear_sheet) or not has_sides):
        place = at_line(line.number)
        roster.add(
            Draft(named.name, "party", named.traits, named.fields, named.copies, place),
            named.side,
        )
        return
    if is_character and (not named.inline or named.has_a_clear_sheet):
        notice = _("{name} stands under no heading for a side.", name=cited(named.name))
        if named.inline and not named.parent:
            raise Refused(notice)
        roster.notices.append(notice)
    roster.left_out += named.taken
    is_outline = line.level and not named.traits and (named.children or not named.side)
    if not named.inline and not is_outline:
        roster.left_out.append(LeftOut(line.number, line.text))


def _has_names(table: NoteTable) -> bool:
    header = shapes.turned(table.rows)[0][1]
    is_aside = (table.owner and table.owner.aside) or shapes.is_random(header)
    return not is_aside and shapes.column_of(header, NAME) is not None


def _add_table(
    roster: FileRoster, table: NoteTable, sides: set[Side | None], is_alone: bool
) -> None:
    """Add a table's characters if it has any and their side is clear, or leave it out."""
    if not _is_sure(roster, table) and not (is_alone and _has_names(table)):
        columns.leave_out(roster, table.rows)
    elif table.side or "side" in columns.roles_of(roster, shapes.turned(table.rows)) or not sides:
        columns.add_table(roster, table.rows, table.side)
    elif "party" not in sides and not any(draft.side == "opponents" for draft in roster.written):
        # A table above the first heading for foes is the party.
        columns.add_table(roster, table.rows, None)
    else:
        name = cited(" ".join(table.rows[0][1]).strip())
        roster.notices.append(_("{name} stands under no heading for a side.", name=name))
        columns.leave_out(roster, table.rows)
