from pasch_rules.core.command import command
from pasch_rules.core.feature import Feature
from pasch_rules.features.narration.events import Noted, Told
from pasch_rules.language import N_
from pasch_rules.parsing.params import TEXT
from pasch_rules.parsing.parser import Args


class Writing(Args):
    text = TEXT


note = command(
    "note notiz n",
    Writing,
    summary=N_("Write a note that only the GM sees"),
    examples=[N_("note the key is under the mat")],
    foretold=False,
    quiet=True,
)(lambda context, args: [Noted(args.text)])

tell = command(
    "tell erzählen t",
    Writing,
    summary=N_("Write a line that everyone sees"),
    examples=[N_("tell The door creaks open.")],
    foretold=False,
    quiet=True,
)(lambda context, args: [Told(args.text)])


class Narration(Feature):
    commands = (note, tell)
    events = (Noted, Told)
