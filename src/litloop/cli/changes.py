"""Showing what an install or uninstall changes."""

import textwrap

from litloop.cli.common import Common
from litloop.hosts.install.changes import Change


def show_changes(common: Common, changes: list[Change], closing: str, *, dry_run: bool) -> int:
    lines = [
        f"{change.verb} {change.path}\n{textwrap.indent(change.diff, '    ')}".rstrip() for change in changes
    ]
    closing = "Nothing was changed (--dry-run)." if dry_run else closing
    described = [{"action": change.verb, "path": str(change.path), "diff": change.diff} for change in changes]
    common.show(
        {"changes": described, "dry_run": dry_run, "next": closing},
        "\n".join([*lines, closing]) if changes else "There is nothing to change.",
    )
    return 0
