"""The log through time: store, undo, replay, carry-over, import and export.

The names below are the package's public interface; its modules are internal.
"""

from pasch_sessions.reply import Reply
from pasch_sessions.session import Session

__all__ = ["Reply", "Session"]
