"""Whether litloop works in the hosts where it is installed. They carry on silently when it does not."""

import json
import tomllib
from dataclasses import dataclass
from typing import get_args

from litloop.errors import LitloopError
from litloop.hosts.heartbeat import heartbeat_path
from litloop.hosts.install import claude, codex
from litloop.hosts.install.changes import Setup, install
from litloop.hosts.install.choosing import Host, installed_setup
from litloop.project.files import read_text

_TRANSCRIPTS = {"dsh": "sessions/**/*", "claude": "projects/*/*.jsonl", "codex": "sessions/**/*.jsonl"}
# A host writes to a transcript for a while after its last event.
_SLACK_SECONDS = 900


@dataclass(frozen=True)
class HostHealth:
    host: Host
    ok: bool
    detail: str


def check_hosts() -> list[HostHealth]:
    """Only those where litloop was installed. No host is started."""
    setups = {host: installed_setup(host) for host in get_args(Host)}
    return [_check(host, setup) for host, setup in setups.items() if setup.receipt.exists()]


def _check(host: Host, setup: Setup) -> HostHealth:
    try:
        problem = _out_of_date(host, setup) or _switched_off(host, setup) or _unheard(host, setup)
    except (LitloopError, ValueError, AttributeError) as error:
        problem = f"Its settings in {setup.home} cannot be read: {error}"
    heard = heartbeat_path(host).exists()
    return HostHealth(host, not problem, problem or ("in use" if heard else "installed, and not yet started"))


def _out_of_date(host: Host, setup: Setup) -> str | None:
    changes = install(setup, dry_run=True)
    if setup.edits and not changes:
        return None
    what = changes[0].path if changes else "The plugin"
    return f"{what} is missing, or is from another litloop or Python. Run: litloop install {host}"


def _switched_off(host: Host, setup: Setup) -> str | None:
    if host == "claude" and (path := setup.home / "settings.json").exists():
        settings = json.loads(read_text(path))
        if settings.get("disableAllHooks"):
            return f"Hooks are skipped, so nothing is enforced. Remove disableAllHooks from {path}."
        if settings.get("enabledPlugins", {}).get(claude.PLUGIN_ID) is False:
            return f"The plugin is switched off. Run: claude plugin enable {claude.PLUGIN_ID}"
    if host == "codex" and (events := _untrusted_events(setup)):
        return f"Codex skips litloop's hooks for {', '.join(events)}. Approve them in its /hooks."
    return None


def _untrusted_events(setup: Setup) -> list[str]:
    states = tomllib.loads(read_text(setup.home / "config.toml")).get("hooks", {}).get("state", {})
    trusted = {
        key.rpartition("hooks.json:")[2].replace("_", "")
        for key, state in states.items()
        if key.startswith((str(setup.home), str(setup.home.resolve())))
        and state.get("trusted_hash")
        and state.get("enabled", True)
    }
    return [
        event
        for event, groups in codex.read_hooks(read_text(setup.home / "hooks.json"))["hooks"].items()
        for place, group in enumerate(groups)
        for position, hook in enumerate(group.get("hooks", []))
        if codex.is_our_hook(hook) and f"{event.lower()}:{place}:{position}" not in trusted
    ]


def _unheard(host: Host, setup: Setup) -> str | None:
    """The host's own transcripts show when it ran; our heartbeat shows whether we were there."""
    ran = max((path.stat().st_mtime for path in setup.home.glob(_TRANSCRIPTS[host])), default=0)
    installed, beat = setup.receipt.stat().st_mtime, heartbeat_path(host)
    heard = beat.stat().st_mtime if beat.exists() else 0
    if ran <= installed or (heard >= installed and ran <= heard + _SLACK_SECONDS):
        return None
    if host == "dsh":
        return (
            "dsh last ran without loading the plugin. Restart it and read its warnings; "
            "for a further profile, run: litloop install dsh --profile NAME"
        )
    return "It last ran without calling litloop's hook. Restart it, and look for litloop in its /hooks."
