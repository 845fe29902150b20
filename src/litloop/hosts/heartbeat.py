"""When each host last reached us, so that `doctor` can tell when one did not. Standard library only."""

from contextlib import suppress
from pathlib import Path

from litloop.workflows.conversations.seats import state_folder


def heartbeat_path(host: str) -> Path:
    return state_folder() / f"heard-from-{host}"


def beat(host: str) -> None:
    # A read-only home must not fail the event that is being answered.
    with suppress(OSError):
        state_folder().mkdir(parents=True, exist_ok=True)
        heartbeat_path(host).touch()
