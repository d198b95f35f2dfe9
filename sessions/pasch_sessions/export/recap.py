"""A recap of one evening or of several: its chapters, the open threads, and everyone's sheet."""

from collections.abc import Iterator, Sequence

from pasch_rules.core.character import MAIN_TRACK, Character
from pasch_rules.core.game import Game
from pasch_rules.core.sheet import split_sheet
from pasch_rules.core.table import Table
from pasch_rules.features.consequences import CONSEQUENCE, HOOK
from pasch_rules.language import _
from pasch_rules.parsing.params import show_word
from pasch_rules.text import dotted
from pasch_rules.views.cards import card, side_name, status_texts
from pasch_rules.views.players import players_table
from pasch_sessions.export import story
from pasch_sessions.export.blocks import RecapBlock, RecapKind, section
from pasch_sessions.log_view import LogView
from pasch_sessions.storage.format import Meta


def _departed(log_view: LogView) -> dict[int, Character]:
    """Return those who have left the table or the players' sight, as they last stood."""
    found: dict[int, Character] = {}
    for number in log_view.story():
        for event, context in log_view.in_context(number):
            if event.topic != "roster":
                continue
            before, after = context.before, context.after
            gone = [
                who
                for who in event.about()
                if who not in after.characters
                or (log_view.viewer.is_player and not after.sees(who))
            ]
            if gone and log_view.viewer.is_player:
                before = players_table(log_view.log.game, before)
            found |= {who: before[who] for who in gone if who in before.characters}
    return found


def _open_threads(game: Game, table: Table) -> list[RecapBlock]:
    threads = (thread for feature in game.features for thread in feature.open_threads(table))
    return section(_("Open threads"), [RecapBlock("item", text, term) for term, text in threads])


def _traits(game: Game, who: Character) -> str:
    """Return a sheet as text: a hero's as it stands, and a foe's without the damage."""
    return game.sheet.write(who, whole=who.side != "party" or bool(who.lowered))


def _damage(game: Game, table: Table, who: Character) -> str:
    """Return the damage on a hero's tracks, unless `HP 5/31` on the sheet says it all."""
    is_on_sheet = _traits(game, who) != game.sheet.write(who, whole=True)
    if who.id not in table.characters or (is_on_sheet and list(who.tracks) == [MAIN_TRACK]):
        return ""
    names = {track.key: _(track.name) for track in game.tracks}
    return ", ".join(f"{names.get(key, '')} {points}".strip() for key, points in who.tracks.items())


def _details(game: Game, table: Table, who: Character) -> Iterator[RecapBlock]:
    is_playing = who.side == "party" or any(who.counters.values())
    if is_playing and who.id in table.characters:
        on_sheet = split_sheet(_traits(game, who))
        if badges := [text for text in card(game, table, who).badges if text not in on_sheet]:
            yield RecapBlock("subitem", dotted(*badges))
    if who.side == "party" and (damage := _damage(game, table, who)):
        yield RecapBlock("subitem", _("Damage: {tracks}", tracks=damage))
    for field in game.fields:
        if field in (CONSEQUENCE, HOOK):
            # They are among the open threads.
            continue
        lines = [field.show(item) for item in who.items(field.name)]
        if field.name in who.values:
            lines = [show_word(who.values[field.name], field.words)]
        yield from (RecapBlock("subitem", f"{_(field.label)}: {line}") for line in lines)


def _side_sheets(game: Game, table: Table, everyone: list[Character]) -> list[RecapBlock]:
    """List the sheets. Foes whose sheets read the same share one."""
    names: dict[tuple[int, str, tuple[RecapBlock, ...]], list[str]] = {}
    for who in everyone:
        own = who.id if who.side == "party" else 0
        sheet = (own, _traits(game, who), tuple(_details(game, table, who)))
        names.setdefault(sheet, []).append(who.name)
    return [
        block
        for (_own, traits, details), group in names.items()
        for block in (RecapBlock("item", traits, ", ".join(group)), *details)
    ]


def _sheets(game: Game, table: Table, gone: dict[int, Character]) -> list[RecapBlock]:
    left = [who for who in gone.values() if who.id not in table.characters]
    everyone = [*table.characters.values(), *left]
    party = _side_sheets(game, table, [who for who in everyone if who.side == "party"])
    foes = _side_sheets(game, table, [who for who in everyone if who.side != "party"])
    blocks = section(side_name("party"), party) + section(side_name("opponents"), foes)
    if status := dotted(*status_texts(game, table)):
        blocks.append(RecapBlock("remark", _("At the end: {status}", status=status)))
    return blocks


_SHORT: frozenset[RecapKind] = frozenset({"remark", "told", "contest", "fight", "consequence"})


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…")) else f"{text}."


def _flowed(blocks: list[RecapBlock]) -> list[RecapBlock]:
    """Join comings and goings that follow one another into one paragraph."""
    flowed: list[RecapBlock] = []
    for block in blocks:
        if block.kind not in {"aside", "contest", "fight"}:
            flowed.append(block)
        elif block.kind != "contest" and flowed and flowed[-1].kind == block.kind:
            flowed[-1] = RecapBlock(block.kind, f"{flowed[-1].text} {_sentence(block.text)}")
        else:
            flowed.append(block._replace(text=_sentence(block.text)))
    return flowed


def _chapters(log_view: LogView, short: bool, heading: RecapKind) -> Iterator[RecapBlock]:
    for title, blocks in story.chapters(log_view):
        kept = [block for block in blocks if block.kind in _SHORT or not short]
        if any(block.kind != "remark" for block in kept):
            yield from [RecapBlock(heading, title)] if title else []
            yield from _flowed(kept)
        elif title:
            # A chapter of which nothing is told is named, but gets no heading.
            yield RecapBlock("remark", title)


def _date(meta: Meta, log_view: LogView) -> str:
    numbers = log_view.story()
    return (log_view.log[numbers[0]].time if numbers else meta.created).strftime(_("%Y-%m-%d"))


def recap(evenings: Sequence[tuple[Meta, LogView]], short: bool) -> list[RecapBlock]:
    """Return the recap of the evenings. It ends with the threads and sheets of the last."""
    meta, last = evenings[-1]
    game, warning = last.log.game, "" if last.viewer.is_player else _("the GM's copy, with secrets")
    if len(evenings) == 1:
        campaign = meta.campaign if meta.campaign != meta.title else ""
        about = dotted(_(game.title), campaign, _date(meta, last), warning)
        blocks = [RecapBlock("title", meta.title), RecapBlock("remark", about)]
        blocks += _chapters(last, short, "heading")
    else:
        about = dotted(_(game.title), warning)
        blocks = [RecapBlock("title", meta.campaign or meta.title), RecapBlock("remark", about)]
        for each, log_view in evenings:
            blocks += [
                RecapBlock("heading", each.title),
                RecapBlock("remark", _date(each, log_view)),
            ]
            blocks += _chapters(log_view, short, "subheading")
    if short:
        return blocks
    gone: dict[int, Character] = {}
    for _meta, log_view in evenings:
        gone |= _departed(log_view)
    table = last.table(len(last.log))
    return blocks + _open_threads(game, table) + _sheets(game, table, gone)
