"""The evening as a story. One template makes the page, and the Markdown is made of that page."""

from typing import NamedTuple

from pasch_rules.core.character import SIDES, Character
from pasch_rules.core.event import EventContext
from pasch_rules.features.consequences.fields import CONSEQUENCE, hook_lines
from pasch_rules.features.contests.events import open_contest
from pasch_rules.language import _, language
from pasch_rules.text import dotted
from pasch_rules.views.cards import card, headline, side_name
from pasch_sessions.log_view import LogView
from pasch_sessions.storage.format import Meta


class Item(NamedTuple):
    text: str
    lead: str = ""
    kind: str = ""


class Section(NamedTuple):
    title: str
    lines: list[Item]
    remark: str = ""


def _cast(log_view: LogView) -> list[Section]:
    """Everyone who was at the table, as they last stood, and without the damage of the moment."""
    log, seen = log_view.log, dict[int, Character]()
    moments = [
        log.earlier(n) for n in log.story() if any(e.topic == "roster" for e in log[n].events)
    ]
    for moment in [*moments, len(log)]:
        seen |= log_view.table(moment).characters
    sections = []
    for side in SIDES:
        lines = [
            Item(log.game.sheet.write(c, whole=True), c.name)
            for c in seen.values()
            if c.side == side
        ]
        sections += [Section(side_name(side), lines)] if lines else []
    return sections


def _chapters(log_view: LogView) -> list[Section]:
    log, sections = log_view.log, [Section(_("The beginning"), [])]
    for number in log_view.story():
        for event, context in log_view.in_context(number):
            if event.topic == "chapter":
                marker = next(iter(event.tell(context)))
                sections.append(Section(marker.text, [], marker.outcome))
            secret = _("secret") if getattr(event, "secret", False) else ""
            sections[-1].lines.extend(
                Item(text, secret, event.topic) for text in event.recap(context)
            )
    last = EventContext(log.game, log.now.table, log.now.table, log_view.players)
    sections[-1].lines.extend(Item(text, kind="contest") for text in open_contest(last))
    # Who sat down before the first chapter is in the cast already.
    return sections if any(line.kind != "roster" for line in sections[0].lines) else sections[1:]


def _ending(log_view: LogView) -> list[Section]:
    game, table = log_view.log.game, log_view.table(len(log_view.log))
    everyone = table.characters.values()
    consequences = [Item(text, c.name) for c in everyone for text in c.texts(CONSEQUENCE.name)]
    hooks = [Item(text) for character in everyone for text in hook_lines(table, character)]
    counters = [
        Item(dotted(*badges), c.name)
        for c in everyone
        if c.side == "party" or any(c.counters.values())
        if (badges := card(game, table, c).badges)
    ]
    sections = [
        Section(_("Open consequences"), consequences),
        Section(_("Story hooks"), hooks),
        Section(_("At the end"), [*counters, Item(dotted(*headline(game, table)), _("GM"))]),
    ]
    return [section for section in sections if section.lines]


def _render(template: str, meta: Meta, log_view: LogView) -> str:
    from jinja2 import Environment, PackageLoader

    story, log = log_view.story(), log_view.log
    played = log[story[0]].time if story else meta.created
    pages = Environment(
        loader=PackageLoader("pasch_sessions.export"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template(template).render(
        language=language(),
        title=meta.title,
        subtitle=dotted(
            _(log.game.title),
            meta.campaign,
            played.strftime(_("%Y-%m-%d")),
            "" if log_view.players else _("the GM's copy, with secrets"),
        ),
        sections=[*_cast(log_view), *_chapters(log_view), *_ending(log_view)],
    )


def html(meta: Meta, log_view: LogView) -> str:
    return _render("page.html", meta, log_view) + "\n"


def markdown(meta: Meta, log_view: LogView) -> str:
    from markdownify import markdownify

    page = _render("recap.html", meta, log_view)
    return markdownify(page, heading_style="atx", bullets="-", escape_misc=True).strip() + "\n"
