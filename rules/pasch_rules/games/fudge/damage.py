"""The damage track is the trait list: who is asked, and where the points may go."""

from collections.abc import Sequence

from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Character, Table, Trait
from pasch_rules.display.elements import Choice, Question, Step
from pasch_rules.features.roster.who import WHO
from pasch_rules.features.tracks.events import Marked
from pasch_rules.games.fudge.events import Debt, Lowered, Owed, debts
from pasch_rules.games.fudge.sheet import points_left, strengths
from pasch_rules.language import N_, _, ngettext, spoken
from pasch_rules.parsing.combinators import Several
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named
from pasch_rules.parsing.parser import Values
from pasch_rules.parsing.record import command
from pasch_rules.parsing.tokens import quote
from pasch_rules.refusal import Refused
from pasch_rules.text import either, listing


def default_wounds(table: Table, who: Character) -> list[Trait]:
    """Point by point: the lowest strength not in use, and the one in use last."""
    fighter = table.contest.fighter(who.id) if table.contest else None
    in_use = fighter.trait if fighter else None
    order = sorted(strengths(who), key=lambda trait: (trait.id == in_use, who.rank(trait.id)))
    return [trait for trait in order for _point in range(who.rank(trait.id))]


def question(table: Table) -> Question | None:
    if not debts(table):
        return None
    debt = debts(table)[0]
    if len(debt.among) > 1:
        names = [table[who].name for who in debt.among]
        word = spoken("pick", "wählen")
        picks = tuple(Choice(n, name, f"{word} {quote(name)}") for n, name in enumerate(names, 1))
        text = _("Who takes {n}: {names}?", n=debt.points, names=either(names))
        return Question("pick", debt.among, text, picks)
    who, word = table[debt.among[0]], spoken("damage", "schaden")
    track = strengths(who)
    choices = tuple(
        Choice(n, trait.name, f"{word} {n}", who.rank(trait.id) > 0)
        for n, trait in enumerate(track, 1)
    )
    default = None
    if who.side == "opponents":
        wounds = default_wounds(table, who)[: debt.points]
        label = _("lower {traits}", traits=listing(dict.fromkeys(t.name for t in wounds), 3))
        default = Step(label, f"{word} " + ", ".join(str(track.index(t) + 1) for t in wounds))
    text = ngettext(
        "{name} takes {n} point. Which trait?",
        "{name} takes {n} points. Which trait?",
        debt.points,
        name=who.name,
    )
    return Question("damage", debt.among, text, choices, default)


def overflow(table: Table) -> list[Event]:
    """Drop the debts of those who have left, and put out whoever cannot pay theirs."""
    fallen: list[Event] = []
    kept = []
    for debt in debts(table):
        among = tuple(w for w in debt.among if w in table.characters and table[w].standing)
        if len(among) == 1 and debt.points > points_left(who := table[among[0]]):
            fallen.append(Marked(who.id, who.damage, who.wounds, out=True, beyond=debt.points))
        elif among:
            kept.append(Debt(among, debt.points))
    return [*fallen, Owed(tuple(kept))] if tuple(kept) != debts(table) else []


def _asked(kind: str, table: Table) -> str | None:
    asked = question(table)
    if asked is None:
        return _("Nobody has damage to place.")
    return None if asked.kind == kind else asked.text


def _track(context: CommandContext, got: Values) -> list[Option]:
    if not debts(context.table):
        return []
    who = context.table[debts(context.table)[0].among[0]]
    numbers = {trait.id: (str(n),) for n, trait in enumerate(strengths(who), 1)}
    return [Option((trait.name, *numbers.get(trait.id, ())), trait) for trait in who.traits]


@command(
    "damage schaden d",
    Several(
        "traits", "", (Named("trait", N_("TRAIT"), _track, N_("{name} is not on that sheet.")),)
    ),
    summary=N_("Place damage: one point on each strength named or numbered"),
    examples=[N_("damage luck"), N_("damage 1, 4")],
    given=["hurt leila 2"],
    house=N_("A strength at 0 is not lowered. Damage beyond what is left puts one out at once."),
    unavailable=lambda table: _asked("damage", table),
)
def damage(context: CommandContext, traits: list[Trait]) -> list[Event]:
    debt, *later = debts(context.table)
    who = context.table[debt.among[0]]
    if len(traits) > debt.points:
        raise Refused(
            _(
                "{name} takes {n}, you placed {given}.",
                name=who.name,
                n=debt.points,
                given=len(traits),
            )
        )
    for trait in traits:
        if trait.rank <= 0:
            raise Refused(_("{trait} is no strength, and takes no damage.", trait=trait.name))
        if traits.count(trait) > who.rank(trait.id):
            raise Refused(
                _(
                    "{trait} would sink below 0. Choose another, or concede {name}.",
                    trait=trait.name,
                    name=quote(who.name),
                )
            )
    contest = context.table.contest
    first = contest and contest.fighter(who.id) and who.id not in contest.hooked
    hook = traits[0].name if first and who.side == "party" else ""
    rest = [Debt(debt.among, debt.points - len(traits))] if len(traits) < debt.points else []
    return [Lowered(who.id, tuple(trait.id for trait in traits), hook), Owed((*rest, *later))]


@command(
    "pick wählen",
    WHO,
    summary=N_("Say which of several equal best rollers takes the damage"),
    examples=[N_("pick hans")],
    given=["contest", "exchange = 0, 0, +1"],
    house=N_("If several share their side's best total, the GM picks one."),
    unavailable=lambda table: _asked("pick", table),
)
def pick(context: CommandContext, who: Character) -> list[Event]:
    debt, *later = debts(context.table)
    if who.id not in debt.among:
        raise Refused(_("Pick {names}.", names=either(context.table[w].name for w in debt.among)))
    return [Owed((Debt((who.id,), debt.points), *later), fresh=1)]


def hurt(characters: Sequence[Character], points: int) -> list[Event]:
    for who in characters:
        if who.absent:
            raise Refused(_("{name} is absent. Bring them back with present.", name=who.name))
    return [Owed(tuple(Debt((who.id,), points) for who in characters), len(characters))]


def heal(characters: Sequence[Character], points: int) -> list[Event]:
    """The point that put someone out is the latest, and lies on no trait."""
    kept = [who.wounds[: max(len(who.wounds) - points + who.out, 0)] for who in characters]
    return [Marked(who.id, len(w), w) for who, w in zip(characters, kept, strict=True)]
