"""An error that pasch did not expect goes into a log file, and the user gets one line."""

import os
import traceback
from datetime import datetime

from pasch_rules.language import _
from pasch_rules.text import clean
from pasch_sessions.library import home

_MOST_BYTES = 1_000_000


def reported(error: BaseException) -> str:
    what, path = clean(f"{type(error).__name__}: {error}")[:100], home() / "errors.log"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = "w" if path.exists() and path.stat().st_size > _MOST_BYTES else "a"
        with open(
            path,
            mode,
            encoding="utf-8",
            errors="backslashreplace",
            opener=lambda name, flags: os.open(name, flags, 0o600),
        ) as file:
            print(datetime.now().astimezone().isoformat(timespec="seconds"), file=file)
            traceback.print_exception(error, file=file)
    except OSError:
        return _("Unexpected error ({what}).", what=what)
    return _("Unexpected error ({what}). The details are in {file}", what=what, file=path)
