from collections.abc import Sequence

from pasch_rules.core.feature import Feature, Reminder
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Pair
from pasch_rules.features.consequences.commands import consequence, lift, tick
from pasch_rules.features.consequences.fields import CONSEQUENCE, EFFECT, HOOK, hook_lines
from pasch_rules.language import _


class Consequences(Feature):
    commands = (consequence, lift, tick)
    fields = (CONSEQUENCE, EFFECT, HOOK)

    def reminders(self, table: Table) -> Sequence[Reminder]:
        everyone = table.characters.values()
        lasting = [f"{c.name}: {text}" for c in everyone for text in c.texts(CONSEQUENCE.name)]
        hooks = [line for character in everyone for line in hook_lines(table, character)]
        return [
            Reminder("consequences", _("Open consequences"), lasting),
            Reminder("hooks", _("Story hooks: tick WHO HOOK once you have used one"), hooks),
        ]

    def open_threads(self, table: Table) -> Sequence[Pair]:
        everyone = table.characters.values()
        lasting = [Pair(c.name, text) for c in everyone for text in c.texts(CONSEQUENCE.name)]
        hooks = [Pair(_(HOOK.label), line) for c in everyone for line in hook_lines(table, c)]
        return lasting + hooks
