"""How notes say that there are several of a foe: `3x Wolf`, `3 Wolves`, `Wolf x3`, `Wolf (3)`."""

import re

_COUNTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<count>[0-9]+) ?[x×] (?P<name>.+)",
        r"(?P<count>[0-9]{1,3})(?: |×)(?P<name>[^\W0-9].*)",
        r"(?P<name>.+?)(?: (?-i:x)| ?×) ?(?P<count>[0-9]+)",
        r"(?P<name>.+) (?P<count>[0-9]+) ?[x×]",
        r"(?P<name>\w.*?) ?\([x×]? ?(?P<count>[0-9]{1,3}) ?[x×]?\)",
    )
]


def counted(text: str) -> tuple[str, str] | None:
    """The name, and the digits of its count."""
    for pattern in _COUNTS:
        if match := pattern.fullmatch(text):
            return match["name"].strip(), match["count"]
    return None
