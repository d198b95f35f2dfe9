"""Random but plausible evenings. Everything that the players must never see holds SECRET."""

from contextlib import suppress
from random import Random

from pasch_rules import Refused

SECRET = "Zecret"

_SHEETS = {
    "fudge": "Ax +3, Bow +2, Cup +1, {own} -1",
    "bnb": "Ax 3, Bow 2, Scout 1, {own} 0",
    "wotg": "Might 3 (Ax 4, Bow 2), {own} 2",
}
_SHARED = """roll 2d6+1|roll 5d6>=4 Pool|chapter Part {n}|chapter = none|give {who}|spend {who}
chips +2|chips -1|hurt {who} {n}|heal {who} 1|consequence {hero}: debt {n}|effect {hero}: wet {n}
lift {hero}: debt|tell rain {n}|undo|undo|redo|contest|contest {who} vs {who}|exchange|exchange
exchange|end|contest {who}, {who} vs {who} vs {who}|absent {who}|present {who}|hide {foe}
reveal {foe}|foe Wolf|remove {foe}|rename {foe}: Orc{n}|set {who} ax {n}|add {who} trait: Dice 2
drop {who} trait: bow|counter Luck|give {who} luck|rule charges {n}|set {foe} side party|done
group Band: {who}, {who}|note {secret}|secret roll 1d6 {secret}|add {who} note: {secret} {n}
secret foe {secret}: {sheet}|add {hero} hook: {secret}|contest {hero} vs {secret}
hurt {secret} 1|effect {secret}: {secret} {n}|remove {secret}|group Pack{secret}: {who}"""
_OWN = {
    "fudge": "check {who} ax {n}|check {who} 1|secret check {who} bow 3|use {who} bow|join {who}"
    "|concede {who}|check {secret} 2",
    "bnb": "check {who} ax|secret check {who} bow|threat {n}|fact so {n}|bless {hero}: Sun"
    "|check {hero} with sun|treasure {hero}: Bomb = {n}|treasure {hero}: Can|use {hero} bomb"
    "|interlude {hero} 2 won|give {who} fanmail|scout {who} flee|check {secret}|rule nameless {n}",
    "wotg": "check {who} ax 25|check {who} bow 15 +5|secret check {who} ax 20|give {who} good_joss"
    "|give {who} bad_joss|check {who} ax 20 jinx {who}|spend {who} might|set {who} river 2"
    "|check {secret} ax 20",
}


def opening(game):
    own, secret = (_SHEETS[game].format(own=word) for word in ("Elm", SECRET + "ly"))
    return [f"hero Ann: {own}", f"hero Bert: {own}", f"foe 2x Wolf: {secret}"]


def random_line(source, session, without=()):
    game, table = session.game, session.table
    question = game.question(table)
    if question and question.choices and source.random() < 0.7:
        return str(source.choice(question.choices).number)
    everyone = [c for c in table.characters.values() if SECRET not in c.name]
    # A foe who went over to the party would rightly show the secret trait on their sheet.
    templates = f"{_SHARED}|{_OWN[game.id]}".replace("\n", "|").split("|")
    line = source.choice([t for t in templates if not t.startswith(without)])
    for place, sides in (("{who}", ""), ("{hero}", "party"), ("{foe}", "opponents")):
        while place in line:
            names = [c.name for c in everyone if sides in c.side] or ["nobody"]
            line = line.replace(place, f'"{source.choice(names)}"', 1)
    sheet = _SHEETS[game.id].format(own="Elm")
    return line.format(n=source.randint(1, 3), secret=SECRET, sheet=sheet)


def play(session, seed, count, without=()):
    """Yields each line that was played."""
    source = Random(seed)
    for line in opening(session.game.id):
        session.execute(line)
    for _turn in range(count):
        line = random_line(source, session, without)
        with suppress(Refused):
            session.execute(line)
            yield line
