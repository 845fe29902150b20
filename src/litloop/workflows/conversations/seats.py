"""What a conversation holds, kept where a hook can find it by id alone. Standard library only."""

import json
import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from litloop.errors import InputError, NewerFormatError
from litloop.project.layout import Layout
from litloop.workflows.events import Action, Caller
from litloop.workflows.guard import guard_state

_VERSION = 1


class Speaker(NamedTuple):
    """Who an event comes from, and where they stand."""

    conversation: str
    """The id of the root conversation, for its sub-agents too."""
    cwd: Path
    agent: str = ""
    """A sub-agent's own id."""
    depth: int = 0

    @property
    def caller(self) -> Caller:
        return Caller(self.agent or self.conversation, self.depth)


class Hold(NamedTuple):
    root: str
    id: str


class Seat:
    def __init__(self, held: list[Hold], last: Hold | None, miners: dict[str, Hold]) -> None:
        self.held = held
        """The last is in force. When it ends, the one before it is in force again."""
        self.last = last
        """What it let go of most recently."""
        self.miners = miners
        """What each sub-agent was started for. That outlasts the hold, so a stopped one stays stopped."""

    def concerns(self, speaker: Speaker) -> bool:
        return bool(self.held) or speaker.agent in self.miners

    def to_json(self) -> str:
        return json.dumps(
            {
                "version": _VERSION,
                "held": [hold._asdict() for hold in self.held],
                "last": self.last and self.last._asdict(),
                "miners": {agent: hold._asdict() for agent, hold in self.miners.items()},
            }
        )


def state_folder() -> Path:
    """Outside any project, since `--root` may lead a conversation anywhere."""
    if home := os.environ.get("LITLOOP_HOME"):
        return Path(home).expanduser() / "state"
    base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    return (Path(base) if base else Path.home() / ".local" / "state") / "litloop"


def seat_path(conversation: str) -> Path:
    return state_folder() / "conversations" / f"{quote(conversation, safe='')[:200]}.json"


def read_seat(conversation: str) -> Seat:
    path = seat_path(conversation)
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > _VERSION:
            raise NewerFormatError(path, stored["version"], _VERSION)
        return Seat(
            [Hold(**hold) for hold in stored["held"]],
            stored["last"] and Hold(**stored["last"]),
            {agent: Hold(**hold) for agent, hold in stored["miners"].items()},
        )
    except FileNotFoundError:
        return Seat([], None, {})
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged. Remove it, then take the work up with `resume`.") from error


def guard_projects(action: Action) -> str | None:
    """Why an action may not touch the state of whichever project its paths lie in. This always holds."""
    layouts = ((Layout.find(path.parent), path) for path in action.paths)
    reasons = (guard_state(layout, path) for layout, path in layouts if layout.exists())
    return next(filter(None, reasons), None)
