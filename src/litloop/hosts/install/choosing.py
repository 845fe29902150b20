"""The setup that a user's arguments mean."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from litloop.errors import InputError
from litloop.hosts.install import claude, codex, dsh
from litloop.hosts.install.changes import Setup

Host = Literal["dsh", "claude", "codex"]


def installed_setup(host: Host) -> Setup:
    """All that may have been installed there."""
    return dsh.setup() if host == "dsh" else claude.setup() if host == "claude" else codex.setup()


def wanted_setup(host: Host, profiles: Sequence[str] = (), bundle: Path | None = None) -> Setup:
    if host != "dsh":
        if profiles or bundle:
            raise InputError("--profile and --bundle are for dsh only. Leave them out.")
        return installed_setup(host)
    if bundle and len(profiles) > 1:
        raise InputError("A bundle is made for one profile. Give --profile once.")
    profiles = profiles or dsh.DEFAULT_PROFILES
    return dsh.bundle(bundle, profiles[0]) if bundle else dsh.setup(profiles)
