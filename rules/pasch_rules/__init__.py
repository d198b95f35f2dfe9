"""What a command means. Pure: no files, no clock, no terminal.

The names below are the package's public interface; its modules are internal.
"""

from pasch_rules.games import game_ids
from pasch_rules.refusal import Refused

__all__ = ["Refused", "game_ids"]
