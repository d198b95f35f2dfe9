"""Carries out `keep` and `bestiary`."""

from collections.abc import Callable
from pathlib import Path

from pasch_rules.core.character import Character
from pasch_rules.core.game import Game
from pasch_rules.display.elements import Answer, Element, Heading, Pair
from pasch_rules.features.bestiary import Keep, ListBestiary
from pasch_rules.frozen import replace
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.names import numbered, same
from pasch_rules.text import clean, listing
from pasch_sessions.documents.bestiary import BestiaryFiles, file_stem
from pasch_sessions.documents.characters.roster_csv import as_csv, character_rows
from pasch_sessions.reply import Job, Reply
from pasch_sessions.session import Call, handles
from pasch_sessions.storage import files


@handles(ListBestiary)
def list_bestiary(call: Call, request: ListBestiary) -> Job:
    bestiary = BestiaryFiles(call.session.game)

    def read() -> Callable[[], Reply]:
        problems: list[str] = []
        names: set[str] = set()
        for file in bestiary.list_files(problems):
            names.update(file.read().foes)
            place = clean(str(file.path.relative_to(bestiary.folder)))
            problems += [f"{place}: {cause}" for _name, cause in file.problems]
        return lambda: Reply.of(_listing(bestiary.folder, sorted(names), problems))

    return Job(_("Reading"), read)


def _listing(folder: Path, names: list[str], problems: list[str]) -> Answer:
    count = ngettext("{n} foe", "{n} foes", len(names))
    page: list[Element] = [Pair(_("Folder"), clean(str(folder)))]
    page += [Heading(_("Not read")), *problems] if problems else []
    page += [Heading(count), ", ".join(names)]
    data = {"folder": str(folder), "foes": names, "unread": problems}
    return Answer(_("Bestiary"), page, data, count)


@handles(Keep)
def keep_foes(call: Call, request: Keep) -> Reply:
    session = call.session
    written = [_write_foe(session.game, session.table[who]) for who in request.whos]
    paths = [str(path) for path, _existed in written]
    message = _("Kept in {file}", file=listing(paths, 3))
    if any(existed for _path, existed in written):
        message = _("Kept in {file}, in place of the older sheet", file=listing(paths, 3))
    return Reply({"entry": None, "files": paths, "message": message}, message=message)


def _write_foe(game: Game, who: Character) -> tuple[Path, bool]:
    """Save the foe as a CSV file. Return the file, and whether it replaces an older one."""
    name = numbered(who.name)[0]
    path = _path_for(BestiaryFiles(game), name)
    existed = path.exists()
    files.write_private(path, as_csv(character_rows(game, [replace(who, name=name)], fresh=True)))
    return path, existed


def _path_for(bestiary: BestiaryFiles, name: str) -> Path:
    """Return the file to keep a foe in. One that holds anyone else is never written over."""
    stem, folder = file_stem(name), bestiary.folder
    own = [f for f in bestiary.list_files() if f.path.parent == folder and f.path.suffix == ".csv"]
    for file in own:
        foes = list(file.read().foes) if same(numbered(file.path.stem)[0], stem) else []
        if len(foes) == 1 and same(foes[0], name):
            return file.path
    taken = {file.path.name.casefold() for file in own}
    names = (f"{stem} {n}.csv" if n > 1 else f"{stem}.csv" for n in range(1, len(taken) + 2))
    return folder / next(one for one in names if one.casefold() not in taken)
