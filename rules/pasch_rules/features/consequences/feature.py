from collections.abc import Sequence

from pasch_rules.core.character import Character, Item
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature, Reminder
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Element, Json, Pair
from pasch_rules.features.consequences.commands import consequence, lift, tick
from pasch_rules.features.consequences.departed import Departed, Outlasted, outlasting
from pasch_rules.features.consequences.fields import CONSEQUENCE, EFFECT, HOOK, hook_lines
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.sheets.renaming import TraitRenamed
from pasch_rules.language import _


class Consequences(Feature):
    commands = (consequence, lift, tick)
    events = (Outlasted,)
    states = (Departed,)
    fields = (CONSEQUENCE, EFFECT, HOOK)

    def aftermath(self, game: Rulebook, table: Table, events: Sequence[Event]) -> Sequence[Event]:
        """Story hooks follow a trait to its new name."""
        return [
            change
            for event in events
            if isinstance(event, TraitRenamed)
            for hook in table[event.who].items(HOOK.name)
            if hook.text == event.old
            for change in (
                Listed(event.who, HOOK.name, hook, dropped=True, quiet=True),
                Listed(event.who, HOOK.name, Item(event.new), quiet=True),
            )
        ]

    def departure(self, leaving: Sequence[Character]) -> Sequence[Event]:
        return outlasting(leaving)

    def table_lines(self, table: Table) -> Sequence[Element]:
        label = _(CONSEQUENCE.label)
        return [Pair(label, each.line()) for each in Departed.of(table).consequences]

    def report(self, game: Rulebook, table: Table) -> Json:
        kept = Departed.of(table).consequences
        return {"departed": [{"name": each.name, "consequence": each.text} for each in kept]}

    def reminders(self, table: Table) -> Sequence[Reminder]:
        everyone = table.characters.values()
        lasting = [f"{c.name}: {text}" for c in everyone for text in c.texts(CONSEQUENCE.name)]
        lasting += [each.line() for each in Departed.of(table).consequences]
        hooks = [line for character in everyone for line in hook_lines(table, character)]
        return [
            Reminder("consequences", _("Open consequences"), lasting),
            Reminder("hooks", _("Story hooks: tick WHO HOOK once you have used one"), hooks),
        ]

    def open_threads(self, table: Table) -> Sequence[Pair]:
        everyone = table.characters.values()
        lasting = [Pair(c.name, text) for c in everyone for text in c.texts(CONSEQUENCE.name)]
        lasting += [Pair(each.name, each.text) for each in Departed.of(table).consequences]
        hooks = [Pair(_(HOOK.label), line) for c in everyone for line in hook_lines(table, c)]
        return lasting + hooks
