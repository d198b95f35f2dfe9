"""Characters as people keep them: in notes, CSV, TSV or a workbook. All come in, or none."""

from pasch_rules import Refused, limits
from pasch_rules.core.game import CommandContext
from pasch_rules.features.roster.arrivals import arrive
from pasch_rules.features.roster.events import Arrived
from pasch_rules.language import _
from pasch_sessions.importing import columns, grids, notes
from pasch_sessions.importing.roster import Roster
from pasch_sessions.storage import files


def imported(
    context: CommandContext, file: str, pasted: str | None = None
) -> tuple[Arrived, list[str]]:
    """Who comes in, and what the GM should know about how the file was read."""
    roster = Roster(context)
    if pasted is not None:
        _read_text(roster, pasted, "")
    else:
        path = files.typed_path(file)
        data = files.read_whole(path, limits.IMPORT_BYTES)[0]
        if path.suffix.lower() in {".xlsx", ".xlsm"}:
            for title, rows in grids.workbook(data, path.name):
                columns.read(roster, rows, title)
        elif path.suffix.lower() in {".xls", ".ods", ".numbers", ".docx", ".odt", ".pdf"}:
            raise Refused(_("Save {file} as xlsx, CSV or text first.", file=path.name))
        else:
            _read_text(roster, files.decoded(data, path.name), path.suffix.lower())
    if not roster.drafts:
        raise Refused(
            _("No character was found. Write Name: sheet, or a table with a column Name.")
        )
    return arrive(context, roster.drafts), roster.remarks()


def _read_text(roster: Roster, text: str, suffix: str) -> None:
    lines = grids.lines_of(text)
    if tables := grids.delimited(lines):
        for title, rows in tables:
            columns.read(roster, rows, title)
    elif suffix not in {".csv", ".tsv"}:
        notes.read(roster, lines)
    else:
        raise Refused(_("No header was found: one row must have a column called Name."))
