"""Characters as the roster and the full sheet show them."""

from pasch_rules.core.fields import CHARGES, HOOK, counter_label, counters_of
from pasch_rules.core.game import Game
from pasch_rules.core.house import show_word
from pasch_rules.core.table import Character, Side, Table
from pasch_rules.display.elements import Answer, Card, Element, Heading, Pair, Track
from pasch_rules.features.chapters.commands import chapter_name
from pasch_rules.features.contests.events import line_up
from pasch_rules.features.sheets.lists import hook_lines
from pasch_rules.language import _
from pasch_rules.text import dotted
from pasch_rules.views.players import capacity_of, sheet_is_open


def side_name(side: Side) -> str:
    return _("Party") if side == "party" else _("Opponents")


def cards(game: Game, table: Table) -> list[Card]:
    question = game.question(table)
    asked = set(question.who if question else ())
    active = {fighter.who for fighter in table.rollers()}
    return [card(game, table, c, c.id in active, c.id in asked) for c in table.characters.values()]


def card(
    game: Game, table: Table, who: Character, active: bool = False, asked: bool = False
) -> Card:
    capacity = capacity_of(game, table, who)
    flags = [(who.out, _("out")), (who.absent, _("absent")), (who.hidden, _("hidden"))]
    is_open = sheet_is_open(table, who)
    remarks = [
        field.show(i) for field in game.fields if field.remark for i in who.items(field.name)
    ]
    return Card(
        who.id,
        who.name,
        who.side,
        Track(0 if who.out else max(capacity - who.damage, 0), capacity),
        ", ".join(word for flag, word in flags if flag),
        who.hidden or who.absent,
        active,
        asked,
        (*_counters(game, table, who), *game.badges(table, who)) if is_open else (),
        game.sheet.write(who),
        tuple(game.sheet.skills(who)),
        tuple(remarks),
    )


def _counters(game: Game, table: Table, who: Character, every: bool = False) -> list[str]:
    own = {} if every else game.own_counters(who.traits)
    return [
        f"{counter_label(game, key)} {n}"
        for key, n in counters_of(game, table, who).items()
        if key not in own and key not in game.badged
        if n or (key == CHARGES.key and who.side == "party")
    ]


def sheet_page(game: Game, table: Table, who: Character) -> list[Element]:
    shown = card(game, table, who)
    left, capacity = shown.track
    track = _("{left} of {capacity} left", left=left, capacity=capacity)
    page: list[Element] = [Heading(dotted(who.name, track, shown.status))]
    if shown.sheet:
        page.append(Pair(_("Sheet"), shown.sheet))
    if sheet_is_open(table, who):
        counters, status = dotted(*_counters(game, table, who, True)), game.badges(table, who)
        page += [Pair(_("Counters"), counters)] * bool(counters)
        page += [Pair(_("Status"), dotted(*status))] * bool(status)
    for field in game.fields:
        if field is HOOK:
            page += [Pair(_(field.label), line) for line in hook_lines(who)]
        elif field.name in who.values:
            page.append(Pair(_(field.label), show_word(who.values[field.name], field.words)))
        else:
            page += [Pair(_(field.label), field.show(item)) for item in who.items(field.name)]
    if not table.players:
        groups = [name for name, members in table.groups.items() if who.id in members]
        page += [Pair(_("Group"), name) for name in groups]
        page += [Pair(_("Warning"), warning) for warning in game.warnings(table, who)]
    return page


def headline(game: Game, table: Table) -> list[str]:
    return [*game.status(table), _("chips {n}", n=table.chips)]


def table_page(game: Game, table: Table, title: str) -> Answer:
    chapter = chapter_name(table.chapter, table.chapter_title)
    page: list[Element] = [dotted(_(game.title), chapter, *headline(game, table))]
    if table.contest:
        page.append(_("Contest: {sides}", sides=line_up(table, table.contest.fighters)))
    if question := game.question(table):
        page.append(question.text)
    for who in table.side("party") + table.side("opponents"):
        heading, *rest = sheet_page(game, table, who)
        assert isinstance(heading, Heading)
        page += [Heading(dotted(heading.text, side_name(who.side))), *rest]
    return Answer(title, page, {})
