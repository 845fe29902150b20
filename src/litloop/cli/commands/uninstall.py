from typing import get_args

from litloop.cli.changes import show_changes
from litloop.cli.common import Common
from litloop.hosts.install.changes import uninstall
from litloop.hosts.install.choosing import Host, installed_setup


def command(host: Host | None = None, /, *, dry_run: bool = False, common: Common = Common()) -> int:
    """Take litloop out of a host. Your projects, and your other settings there, stay as they are.

    Args:
        host: Default: every host that litloop was installed in.
        dry_run: Show the changes without making them.
    """
    setups = [installed_setup(name) for name in ([host] if host else get_args(Host))]
    changes = [
        c for setup in setups if host or setup.receipt.exists() for c in uninstall(setup, dry_run=dry_run)
    ]
    return show_changes(common, changes, "Restart the host to finish.", dry_run=dry_run)
