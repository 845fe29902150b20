"""The vocabulary of the host-neutral events that a workflow answers."""

from pathlib import Path
from typing import Literal, NamedTuple

from litloop.errors import LitloopError

ActionKind = Literal["search", "web", "read", "write", "code", "delegate", "protocol", "other"]


class Caller(NamedTuple):
    """Who is acting: the root agent of a conversation, or a sub-agent with a conversation of its own."""

    conversation: str
    depth: int = 0

    @property
    def is_root(self) -> bool:
        return self.depth == 0


class Action(NamedTuple):
    """A tool call, ours or a host's, described by what it does."""

    name: str
    kind: ActionKind = "other"
    paths: tuple[Path, ...] = ()
    """The files that it would change, with links resolved."""


class RefusedError(LitloopError):
    """A rule said no. The message gives the reason and the next legal step."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details
