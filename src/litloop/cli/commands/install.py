from pathlib import Path

from litloop.cli.changes import show_changes
from litloop.cli.common import Common
from litloop.hosts.install.changes import install
from litloop.hosts.install.choosing import Host, wanted_setup


def command(
    host: Host,
    /,
    *,
    profile: list[str] | None = None,
    bundle: Path | None = None,
    dry_run: bool = False,
    common: Common = Common(),
) -> int:
    """Add litloop to an agent that you already use. Run it again after upgrading or moving litloop.

    Args:
        host: DeepSeek Harness, Claude Code or Codex.
        profile: A dsh profile to install into. Default: web and headless.
        bundle: Write a bundle for `dsh plugin add` into this folder, and leave dsh's own files alone.
        dry_run: Show the changes without making them.
    """
    setup = wanted_setup(host, profile or (), bundle)
    return show_changes(common, install(setup, dry_run=dry_run), setup.advice, dry_run=dry_run)
