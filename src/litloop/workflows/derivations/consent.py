"""The user's consent to run one loop's script. It is kept beside their config, never in the project."""

import hashlib
from collections.abc import Awaitable, Callable
from pathlib import Path

from litloop.errors import InputError
from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.project.settings import config_path
from litloop.workflows.derivations.sandbox import bubblewrap
from litloop.workflows.loops.record import LoopRecord

Consent = Callable[[str], Awaitable[bool]]
"""Puts a yes-or-no question to the user."""


async def obtain(project: Project, *, allowed: bool, ask: Consent | None) -> None:
    """Raises unless the flag, the user's settings or their answer allow it."""
    if allowed or project.settings.allow_code:
        return
    place = (
        "in a sandbox without network" if bubblewrap() else "with your rights (no bubblewrap to confine it)"
    )
    if not (ask and await ask(f"derive runs Python code that a model writes, {place}. Allow that?")):
        raise InputError(
            "derive runs code that a model writes, and that needs your consent. "
            "Add --allow-code, or run `litloop config set allow_code true`."
        )


def grant(project: Project, loop: LoopRecord) -> None:
    write_atomically(_token(project, loop), f"{project.layout.root}\n{loop.id}\n", mode=0o600)


def revoke(project: Project, loop: LoopRecord) -> None:
    _token(project, loop).unlink(missing_ok=True)


def is_granted(project: Project, loop: LoopRecord) -> bool:
    return project.settings.allow_code or _token(project, loop).is_file()


def _token(project: Project, loop: LoopRecord) -> Path:
    identity = f"{project.layout.root}\n{loop.id}\n{loop.began.timestamp()}"
    return config_path().with_name("consent") / hashlib.sha256(identity.encode(errors="replace")).hexdigest()
