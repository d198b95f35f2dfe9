"""What reading any part of a game file needs: its names, and its formulas."""

import re
from collections.abc import Iterable, Mapping

from pasch_rules.dice.formulas.formula import Formula
from pasch_rules.gamefiles.description import Costs, Description
from pasch_rules.gamefiles.reading.mistakes import Mistakes, nearest, with_nearest
from pasch_rules.gamefiles.reading.schema import Written
from pasch_rules.language import Bilingual, _
from pasch_rules.parsing.names import checked_name, is_one_of, spellings
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, listing

# The names that a formula may use besides traits, by what it is for.
OF_A_SHEET: tuple[str, ...] = ()
BEFORE_THE_DICE = ("rank", "mod", "difficulty")
AFTER_THE_DICE = (*BEFORE_THE_DICE, "total")
OF_ONE_DIE = (*BEFORE_THE_DICE, "face")
_UNKNOWNS = ("total", "face")
_ALL = (*BEFORE_THE_DICE, *_UNKNOWNS)


class Reader:
    def __init__(self, german: Mapping[str, str], mistakes: Mistakes) -> None:
        self.german, self.mistakes = german, mistakes
        # Every name that the file has, since each may have a German one.
        self.named: dict[str, None] = {}
        self.description = Description()

    def translated(self, text: str) -> Bilingual:
        self.named[text] = None
        return Bilingual(text, self.german.get(text) or text)

    def name(self, key: str, text: str, one_word: bool = False) -> Bilingual:
        name = self.translated(text)
        for place, spelling in {f"german.{text}": name.german, key: text}.items():
            if place != key and spelling == text:
                continue
            with self.mistakes.under(place):
                checked_name(spelling)
                if one_word and not re.fullmatch(r"[^\W\d][\w-]{0,39}", spelling):
                    joined = "-".join(re.findall(r"[^\W\d]\w*", spelling))[:40] or "check"
                    said = _("A command's name is one word.")
                    raise Refused(f"{said} " + _("Did you mean {names}?", names=joined))
        return name

    def must_differ(
        self, names: Iterable[tuple[str, Bilingual]], taken: Iterable[str] = ()
    ) -> None:
        """Of keys and their names, each typed name must mean one thing."""
        seen = {spellings(name)[0] for name in taken}
        for key, name in names:
            own = {spellings(spelling)[0]: spelling for spelling in (name.german, str(name))}
            for clash in own.keys() & seen:
                self.mistakes.add(key, _("The name {name} is taken.", name=cited(own[clash])))
            seen |= own.keys()

    def formula(
        self, key: str, written: Written | None, names: tuple[str, ...], dice: bool = False
    ) -> Formula:
        """After a mistake, one that stands in for it."""
        with self.mistakes.under(key):
            if written is None:
                raise Refused(_("This key is missing."))
            formula = Formula.read(str(written), _UNKNOWNS)
            if formula.has_dice and not dice:
                raise Refused(_("No dice are rolled here."))
            if formula.counts_faces and "total" not in names:
                raise Refused(_("Only outcomes, costs and a score can count faces."))
            for name in formula.names:
                self._check_name(key, name, names)
            return formula
        return Formula.read("rank + mod" if names else "1")

    def optional(
        self, key: str, written: Written | None, names: tuple[str, ...], dice: bool = False
    ) -> Formula | None:
        return None if written is None else self.formula(key, written, names, dice)

    def _check_name(self, key: str, name: str, names: tuple[str, ...]) -> None:
        description = self.description
        traits = [trait.name for trait in description.sheet.sampled]
        if name.casefold() in names or (names and description.holds(name)):
            return
        # A sheet may have a trait Rank, where no roll gives the word its other meaning.
        if name.casefold() in _ALL and (names or name.islower()):
            known = listing([*names, _("traits")])
            raise Refused(
                _("{name} has no value here, only: {known}.", name=cited(name), known=known)
            )
        if is_one_of(name, traits):
            return
        if name.islower() and (close := nearest(name, names, 0.66)):
            said = _("There is no {name}.", name=cited(name))
            raise Refused(with_nearest(said, name, close))
        said = _(
            "{name} is not in sheet.sample. It counts as 0 on a sheet that lacks it.",
            name=cited(name),
        )
        close = nearest(name, [*names, *traits, *description.counters, *description.tracks], 0.7)
        description.remarks.append(
            f"{key}: " + (with_nearest(said, name, close) if close else said)
        )

    def costs(self, key: str, written: Mapping[str, Written]) -> Costs:
        known = [counter.name for counter in self.description.counters.values()]
        known += [track.name for track in self.description.tracks.values()]
        costs = {}
        for name, amount in written.items():
            formula = self.formula(f"{key}.{name}", amount, AFTER_THE_DICE)
            if same_name := next((other for other in known if is_one_of(name, [other])), None):
                costs[same_name] = formula
            else:
                said = _("There is no counter or track {name}.", name=cited(name))
                self.mistakes.add(f"{key}.{name}", with_nearest(said, name, known))
        return costs
