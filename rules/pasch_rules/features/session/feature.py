from pasch_rules.core.command import DONE, ODDS, SECRET
from pasch_rules.core.feature import Feature
from pasch_rules.features.session.commands import COMMANDS


class SessionCommands(Feature):
    commands = (SECRET, ODDS, DONE, *COMMANDS)
