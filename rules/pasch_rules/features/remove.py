"""`remove` takes away whatever its words name, and leaves the work to the narrower commands."""

from collections.abc import Iterator, Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.feature import Feature, Outcome, Thing
from pasch_rules.core.fields import Field
from pasch_rules.core.game import Command, CommandContext
from pasch_rules.core.interpreter import parse
from pasch_rules.features.consequences import HOOK, Departed, lift, tick
from pasch_rules.features.hide import THING, thing_options
from pasch_rules.features.pins import PinState, unpin
from pasch_rules.features.roster.events import Removed
from pasch_rules.features.roster.who import NOT_ON_SHEET, WHOS
from pasch_rules.features.shared import shared_items
from pasch_rules.features.sheets.items import item_options
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option, find, is_one_of
from pasch_rules.parsing.params import unknown
from pasch_rules.parsing.parser import Args, Attempt, Param, Parser, Reading
from pasch_rules.parsing.tokens import literal, quote, unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import cited

# Characters, a clock or a person, or else the line of a narrower command.
Removable = list[Character] | Thing | str


def _sheet_lines(whos: Sequence[Character], fields: Sequence[Field]) -> list[Option[str]]:
    """Return each line of these lists, with the command that takes it off."""
    names = ", ".join(quote(who.name) for who in whos)
    lines = []
    for field in fields:
        for option in item_options(whos, [field]):
            text = option.names[0]
            if field is HOOK and len(whos) == 1:
                line = f"{tick.word} {names}: {text}"
            else:
                line = f"{spoken('drop', 'streichen')} {names} {field.option().names[0]}: {text}"
            lines.append(Option(option.names, line))
    return lines


def _traits(whos: Sequence[Character]) -> list[Option[str]]:
    names = ", ".join(quote(who.name) for who in whos)
    start = f"{spoken('drop', 'streichen')} {names} {spoken('trait', 'eigenschaft')}"
    traits = dict.fromkeys(trait.name for who in whos for trait in who.traits)
    return [Option((name,), f"{start}: {name}") for name in traits]


def _departed(context: CommandContext, name: str | None = None) -> list[Option[str]]:
    """Return the consequences of those who have left, or of one of them."""
    return [
        Option((each.text,), f"{lift.word} {quote(each.name)}: {each.text}")
        for each in Departed.of(context.table).consequences
        if name is None or find(name, [Option((each.name,), each)])[0]
    ]


def _shared(context: CommandContext, name: str | None = None) -> list[Option[str]]:
    """Return the lines of the shared sheets, or of one of them."""
    drop = spoken("drop", "streichen")
    return [
        Option((item.text,), f"{drop} {_(sheet.name)} {field.option().names[0]}: {item.text}")
        for sheet in context.game.shared.values()
        if name is None or is_one_of(name.partition(" ")[0], (sheet.name, sheet.name.german))
        for field in sheet.lists.values()
        for item in shared_items(context.table, sheet.name, field.name)
    ]


def _loose_lines(context: CommandContext) -> list[Option[str]]:
    """Return all that can be named without saying whose it is."""
    table, fields = context.table, [field for field in context.game.fields if field.is_list]
    bearers = [who for who in table.characters.values() if who.lists]
    lines = [line for who in bearers for line in _sheet_lines([who], fields)]
    pins = [Option((text,), f"{unpin.word} {text}") for text in PinState.of(table).texts]
    return [*lines, *_departed(context), *_shared(context), *pins]


def _owned_lines(
    context: CommandContext, whos: Sequence[Character], field: str
) -> list[Option[str]]:
    """Return the lines and traits of some sheets, or those of the field that is named."""
    fields = [each.option() for each in context.game.fields if each.is_list]
    if not field:
        return _sheet_lines(whos, [option.value for option in fields]) + _traits(whos)
    if is_one_of(field, ("trait", "eigenschaft")):
        return _traits(whos)
    return _sheet_lines(whos, [option.value for option in find(field, fields)[0]])


def _which(typed: str, lines: Sequence[str]) -> Refused:
    choices = " · ".join(lines[:4]) + (" · …" if len(lines) > 4 else "")
    return Refused(_("{name} fits more than one thing: {lines}", name=cited(typed), lines=choices))


def _only_line(typed: str, options: Sequence[Option[str]]) -> str | None:
    lines = [option.value for option in find(unquote(typed), options)[0]]
    if len(lines) > 1:
        raise _which(typed, lines)
    return lines[0] if lines else None


class _Offers(Param[None]):
    """Lets Tab complete the lines of a sheet."""

    def __init__(self, lines: Sequence[Option[str]]) -> None:
        super().__init__(N_("TEXT"))
        self.lines = lines

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        return [Option(line.names, None) for line in self.lines]


class _ToRemove(Param[Removable]):
    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        return [*WHOS.options(context, got), *thing_options(context, got)]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[Removable]]:
        whos = parser.readings(WHOS, at, stop, got)
        things = parser.readings(THING, at, stop, got)
        readings: list[Reading[Removable]] = [*whos, *things]
        named = [one for one in readings if one.end == stop]
        if named:
            yield from self._unrivalled(parser, at, stop, named)
        elif line := self._line(parser, at, stop, whos):
            yield Reading(line, stop, line)
        else:
            yield from whos

    def _unrivalled(
        self, parser: Parser, at: int, stop: int, named: list[Reading[Removable]]
    ) -> list[Reading[Removable]]:
        """Return the readings as a name. Refuse if a line or a clock fits as well as it does."""
        typed, best = parser.raw(at, stop), min(named, key=lambda one: one.shortened)
        rivals = [one for one in named if one.shortened == best.shortened]
        # A hidden foe and the person of that name are one, and quotes mean a character.
        if isinstance(best.value, list):
            is_quoted = parser.tokens[at].quoted
            rivals = [
                one
                for one in rivals
                if not isinstance(one.value, Thing)
                or one.label != best.label
                or not (is_quoted or one.value.may_take_a_side)
            ]
        found, is_exact = find(typed, _loose_lines(parser.context))
        lines = [line.value for line in found] if is_exact or best.shortened else []
        if is_exact and best.shortened:
            if len(lines) == 1:
                return [Reading(lines[0], stop, lines[0])]
            raise _which(typed, lines)
        if lines or any(isinstance(one.value, Thing) for one in rivals[1:]):
            raise _which(typed, [*(_spelling(one.value) for one in rivals), *lines])
        return rivals

    def _line(
        self, parser: Parser, at: int, stop: int, whos: Sequence[Reading[list[Character]]]
    ) -> str | None:
        """Read `WHO [FIELD]: TEXT`, `WHO TEXT` or a text alone."""
        context, typed, colon = parser.context, parser.raw(at, stop), parser.next_of(at, stop, ":")
        owner = max(
            (one for one in whos if one.end <= colon), key=lambda one: one.end, default=None
        )
        if colon < stop:
            holder = parser.raw(at, colon)
            lines = _departed(context, holder) + _shared(context, holder)
            if owner:
                lines += _owned_lines(context, owner.value, parser.raw(owner.end, colon))
            parser.attempts.append(Attempt(colon + 1, [_Offers(lines)], Args(), ""))
            text = parser.raw(colon + 1, stop)
            if lines and not text:
                raise Refused(_("Next comes {what}.", what=_("TEXT")))
            line = _only_line(text, lines) or _only_line(typed, _loose_lines(context))
            if owner and not line:
                raise Refused(unknown(NOT_ON_SHEET, text, lines))
            return line
        # An unclear or outdated name is reported as that, and never taken for part of a line.
        if typed[-1].isdigit() or find(typed, self.options(context, Args()))[0]:
            found, is_exact = find(typed, _loose_lines(context))
            return _only_line(typed, found) if is_exact else None
        owned = _owned_lines(context, owner.value, "") if owner else []
        line = _only_line(parser.raw(owner.end, stop), owned) if owner else None
        return line or _only_line(typed, _loose_lines(context))


def _spelling(target: Removable) -> str:
    """Return a line that removes this and nothing else."""
    if isinstance(target, str):
        return target
    if isinstance(target, list):
        return f"{remove.word} {', '.join(literal(who.name) for who in target)}"
    if target.may_take_a_side:
        return f"{remove.word} {literal(target.name)}"
    return f"{spoken('clock', 'uhr')} {target.name} {spoken('off', 'aus')}"


class Removing(Args):
    target = _ToRemove(N_("WHO|TEXT"))


def _remove(context: CommandContext, args: Removing) -> Outcome:
    target = args.target
    if isinstance(target, Thing):
        return [target.removed]
    if isinstance(target, list):
        return [*context.game.departure(target), Removed(tuple(who.id for who in target))]
    narrower = parse(context, target)
    if (reading := narrower.read()) is None:
        raise narrower.parser.refusal()
    return narrower.command.decide(context, reading.value)


remove: Command = command(
    "remove entfernen",
    Removing,
    summary=N_("Take away characters, a clock, a pin, a consequence or any line of a sheet"),
    examples=[N_("remove all wolf"), N_("remove leila: invisible")],
    given=[N_("effect leila: invisible")],
)(_remove)


class Removal(Feature):
    commands = (remove,)
