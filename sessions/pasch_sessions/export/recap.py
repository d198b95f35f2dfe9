"""The evening as a story. One template makes the page, and the Markdown is made of that page."""

from typing import NamedTuple

from pasch_rules.language import _, language
from pasch_rules.table.cards import card, headline, side_name
from pasch_rules.table.contest_events import open_contest
from pasch_rules.table.event import Scene
from pasch_rules.table.fields import CONSEQUENCE
from pasch_rules.table.remarks import hook_lines
from pasch_rules.table.state import SIDES, Character
from pasch_rules.text import dotted
from pasch_sessions.chronicle import Chronicle
from pasch_sessions.format import Cover


class Line(NamedTuple):
    text: str
    lead: str = ""
    kind: str = ""


class Section(NamedTuple):
    title: str
    lines: list[Line]
    remark: str = ""


def _cast(chronicle: Chronicle) -> list[Section]:
    """Everyone who was at the table, as they last stood, and without the damage of the moment."""
    log, seen = chronicle.log, dict[int, Character]()
    moments = [
        log.earlier(n) for n in log.story() if any(e.topic == "roster" for e in log[n].events)
    ]
    for moment in [*moments, len(log)]:
        seen |= chronicle.table(moment).characters
    sections = []
    for side in SIDES:
        lines = [
            Line(log.game.sheet.write(c, whole=True), c.name)
            for c in seen.values()
            if c.side == side
        ]
        sections += [Section(side_name(side), lines)] if lines else []
    return sections


def _chapters(chronicle: Chronicle) -> list[Section]:
    log, sections = chronicle.log, [Section(_("The beginning"), [])]
    for number in chronicle.story():
        for event, scene in chronicle.scenes(number):
            if event.topic == "chapter":
                marker = next(iter(event.tell(scene)))
                sections.append(Section(marker.text, [], marker.outcome))
            secret = _("secret") if getattr(event, "secret", False) else ""
            sections[-1].lines.extend(
                Line(text, secret, event.topic) for text in event.recap(scene)
            )
    last = Scene(log.game, log.now.table, log.now.table, chronicle.players)
    sections[-1].lines.extend(Line(text, kind="contest") for text in open_contest(last))
    # Who sat down before the first chapter is in the cast already.
    return sections if any(line.kind != "roster" for line in sections[0].lines) else sections[1:]


def _ending(chronicle: Chronicle) -> list[Section]:
    game, table = chronicle.log.game, chronicle.table(len(chronicle.log))
    everyone = table.characters.values()
    consequences = [Line(text, c.name) for c in everyone for text in c.texts(CONSEQUENCE.name)]
    hooks = [Line(text) for character in everyone for text in hook_lines(character)]
    counters = [
        Line(dotted(*badges), c.name)
        for c in everyone
        if c.side == "party" or any(c.counters.values())
        if (badges := card(game, table, c).badges)
    ]
    sections = [
        Section(_("Open consequences"), consequences),
        Section(_("Story hooks"), hooks),
        Section(_("At the end"), [*counters, Line(dotted(*headline(game, table)), _("GM"))]),
    ]
    return [section for section in sections if section.lines]


def _render(template: str, cover: Cover, chronicle: Chronicle) -> str:
    from jinja2 import Environment, PackageLoader

    story, log = chronicle.story(), chronicle.log
    played = log[story[0]].time if story else cover.created
    pages = Environment(
        loader=PackageLoader("pasch_sessions.export"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template(template).render(
        language=language(),
        title=cover.title,
        subtitle=dotted(
            _(log.game.title),
            cover.campaign,
            played.strftime(_("%Y-%m-%d")),
            "" if chronicle.players else _("the GM's copy, with secrets"),
        ),
        sections=[*_cast(chronicle), *_chapters(chronicle), *_ending(chronicle)],
    )


def html(cover: Cover, chronicle: Chronicle) -> str:
    return _render("page.html", cover, chronicle) + "\n"


def markdown(cover: Cover, chronicle: Chronicle) -> str:
    from markdownify import markdownify

    page = _render("recap.html", cover, chronicle)
    return markdownify(page, heading_style="atx", bullets="-", escape_misc=True).strip() + "\n"
