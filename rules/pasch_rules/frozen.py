"""Values that never change in place, and the limits of their numbers."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from pasch_rules import limits

if TYPE_CHECKING:
    # mypy checks the fields given to this one, and not those given to msgspec's.
    from dataclasses import replace as replace
else:
    from msgspec.structs import replace as replace

Rank = Annotated[int, Meta(ge=-limits.RANK, le=limits.RANK)]
Count = Annotated[int, Meta(ge=0, le=10**15)]
Amount = Annotated[int, Meta(ge=-(10**15), le=10**15)]
Value = Count | str


class Frozen(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """An immutable value. It is never part of a cycle, so the garbage collector may skip it."""
