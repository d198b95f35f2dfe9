"""Help: a page for each command, the commands that a game needs first, and the others in groups."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pasch_rules.core.command import command
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import Command, CommandContext, Game
from pasch_rules.core.interpreter import why_not
from pasch_rules.display.elements import Answer, Element, Heading, Json, Pair
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option, is_one_of
from pasch_rules.parsing.params import Named
from pasch_rules.parsing.parser import Args, Parser, Reading
from pasch_rules.prompt.shorthand import attack_roll, usual_roll
from pasch_rules.text import dotted


def command_report(game: Game, command: Command) -> Json:
    return {
        "name": command.name,
        "aliases": list(command.names[1:]),
        "usage": command.usage(),
        "summary": _(command.summary),
        "examples": game.examples(command),
    }


def command_help(context: CommandContext, command: Command) -> Answer:
    page: list[Element] = [Heading(command.usage()), _(command.summary) + ".", ""]
    page.append(Pair(_("Also"), ", ".join(name for name in command.names if name != command.word)))
    page += [Pair(_("Example"), example) for example in context.game.examples(command)]
    if command.details:
        page += command.details(context)
    if command.house:
        page.append(Pair(_("House rule"), _(command.house)))
    if reason := why_not(context, command):
        page.append(Pair(_("Not now"), reason))
    return Answer(_("Help"), page, command_report(context.game, command))


_FIRST_PAGE = 10
# What the page fits beside a summary.
_LONGEST_EXAMPLE = 27


class Group(NamedTuple):
    """Commands that serve one task. `help` takes its name in English or German."""

    name: str
    german: str
    title: str
    # The English names of its commands. A game may lack some.
    commands: str = ""


# It takes the commands that no other group names, which are the game's own.
_OWN = Group("game", "spiel", N_("This game's own"))
# They do what `remove`, `hide`, `reveal` and `amend` do, for one kind of thing each.
SHORT_FORMS = Group(
    "short", "kurzformen", N_("Short forms"), "lift drop tick unpin share unshare edit"
)
GROUPS = (
    Group(
        "characters",
        "figuren",
        N_("Characters"),
        "hero foe import show set add rename remove absent present group npc keep bestiary",
    ),
    Group("rolls", "würfe", N_("Rolls"), "check roll ask answer odds secret table done"),
    Group(
        "fights",
        "kämpfe",
        N_("Fights"),
        "attack save contest exchange join use traits concede end order next hurt heal absorb "
        "effect rest fight",
    ),
    _OWN,
    Group(
        "story",
        "geschichte",
        N_("The story"),
        "chapter tell note consequence clock pin hide reveal give spend counter chips",
    ),
    Group("notes", "notizen", N_("Your notes"), "adventure scene read clue find"),
    Group("players", "spieler", N_("The players"), "invite begin whisper handout"),
    Group("mistakes", "fehler", N_("Mistakes"), "undo redo strike amend"),
    Group(
        "evening",
        "abend",
        N_("The evening"),
        "export copy last stats replay rule theme help quit",
    ),
    SHORT_FORMS,
)


def grouped_commands(game: Game) -> list[tuple[Group, list[Command]]]:
    """Return the groups in which this game has commands, each with those commands."""
    ungrouped = {command.name: command for command in game.listed_commands}
    members = {
        group: [ungrouped.pop(name) for name in group.commands.split() if name in ungrouped]
        for group in GROUPS
    }
    members[_OWN] = list(ungrouped.values())
    return [(group, commands) for group, commands in members.items() if commands]


def first_commands(game: Game) -> list[Command]:
    """Return the ten commands that an evening of this game needs."""
    fight = "order attack save" if attack_roll(game) else "contest end"
    own_rolls = [each for each in game.features[0].commands if each.shorthand or each.odds]
    wanted = [
        *map(game.command, ("hero", "foe")),
        usual_roll(game),
        *map(game.command, f"{fight} hurt".split()),
        *own_rolls[:2],
        *map(game.command, ("chapter", "roll", "clock", "tell", "heal", "note")),
    ]
    last = [*filter(None, map(game.command, ("undo", "export")))]
    return [*dict.fromkeys(filter(None, wanted))][: _FIRST_PAGE - len(last)] + last


def short_example(game: Game, explained: Command) -> str:
    """Return a command's first example, with a long list in it cut short."""
    example = game.examples(explained)[0]
    while len(example) > _LONGEST_EXAMPLE and ", " in example:
        example = example.rpartition(", ")[0]
    return example


def _introduction(game: Game, first: Command) -> Pair:
    """Return a short example beside the start of the command's summary."""
    return Pair(short_example(game, first), re.split(r"[.:;,] | \(", _(first.summary))[0])


def _group_word(group: Group) -> str:
    return spoken(group.name, group.german)


def all_help(context: CommandContext) -> Answer:
    """Return the first commands with an example each, and then the names in each group."""
    game = context.game
    groups = grouped_commands(game)
    page: list[Element] = [Heading(_("To start with"))]
    page += [_introduction(game, each) for each in first_commands(game)]
    page.append(Heading(_("More: help COMMAND or help GROUP")))
    page += [
        Pair(_group_word(group), " ".join(each.word for each in commands))
        for group, commands in groups
        if group is not SHORT_FORMS
    ]
    page += [
        Heading(_("Names and dice")),
        _("Any clear start of a name will do, in any case. Quotes protect : , and =."),
        _("all wolf, party, opponents and a group's name stand for several."),
        _("End a roll with = and the faces to use real dice."),
        _("Where several roll, commas part their dice: in order, or as hans: DICE."),
        _("At the prompt, a line that starts with a name is a check, or with vs a contest."),
        *([_("v TARGET is an attack by whoever has the turn.")] if attack_roll(game) else []),
        Heading(_(game.title)),
        _(game.credit),
        _("rule lists the house rules: our guesses where the source is silent."),
        _("help short lists the narrower forms of remove, hide, reveal and amend."),
    ]
    data = {
        "commands": [command_report(game, each) for each in game.commands],
        "groups": {group.name: [each.name for each in commands] for group, commands in groups},
    }
    return Answer(_("Help"), page, data)


def _group_help(game: Game, group: Group) -> Answer:
    commands = dict(grouped_commands(game))[group]
    page: list[Element] = [Heading(_(group.title))]
    page += [Pair(c.word, dotted(_(c.summary), game.examples(c)[0])) for c in commands]
    return Answer(_("Help"), page, {"commands": [command_report(game, c) for c in commands]})


def _topics(context: CommandContext, got: Args) -> Sequence[Option[Command | Group]]:
    groups = [Option((_group_word(g),), g) for g, _members in grouped_commands(context.game)]
    return [*_commands(context, got), *groups]


class _Topic(Named[Command | Group]):
    """Reads a command, or a group by its whole name, so that `help rol` stays `help roll`."""

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[Command | Group]]:
        game = parser.context.game
        for group, _members in grouped_commands(game):
            word = parser.tokens[at].text
            if is_one_of(word, (group.name, group.german)) and not game.command(word):
                return iter([Reading(group, at + 1, _(group.title))])
        return _COMMAND.read(parser, at, stop, got)


def _commands(context: CommandContext, got: Args) -> list[Option[Command | Group]]:
    return [Option((each.word, *each.names), each) for each in context.game.commands]


_COMMAND = Named("", _commands, N_("There is no command {name}."))


class Helping(Args):
    topic = _Topic(N_("COMMAND|GROUP"), _topics).or_else(None)


@command(
    "help hilfe",
    Helping,
    summary=N_("Show the first commands, or explain a command or a group"),
    examples=[N_("help"), N_("help chapter"), N_("help fights")],
    quiet=True,
)
def help_(context: CommandContext, args: Helping) -> Answer:
    if isinstance(args.topic, Group):
        return _group_help(context.game, args.topic)
    return command_help(context, args.topic) if args.topic else all_help(context)


# What a newcomer types for a command before they know its name.
_GUESSED_NAMES = {
    "hero": "pc player character char spieler sc",
    "foe": "enemy monster opponent feind",
    "remove": "delete del rm clear löschen",
    "hurt": "damage dmg kill wound hp schaden töten",
    "effect": "condition zustand",
    "add": "loot item aspect beute aspekt",
    "amend": "fix correct korrigieren",
    "rest": "long short lange kurze",
    "attack": "hit shoot angreifen",
    "show": "list ls sheet status liste bogen",
    "import": "load open laden öffnen",
    "order": "init initiative turn",
    "tell": "say sagen the you der die das ihr",
    "export": "recap zusammenfassung",
}


class Help(Feature):
    commands = (help_,)
    synonyms = {word: name for name, words in _GUESSED_NAMES.items() for word in words.split()}
