"""Writes reference.md from the commands' own help: `make reference`."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from cyclopts import App
from rich.console import Console

from litloop.cli.catalogue import GROUPS
from litloop.cli.dispatch import build_app

PAGE = Path(__file__).with_name("reference.md")
_OBVIOUS = re.compile(r'\[default: (?:False|""|\(\))\]')
_HEAD = """# Command reference

<!-- Written by `make reference`. -->

Every command also takes `--root DIR` (default: the nearest project at or above the working folder),
`--json` (one JSON value on stdout) and `--offline` (no scholarly service, no download).
[Settings](settings.md) has the exit codes.
"""


def helps(app: App, *path: str) -> Iterator[str]:
    console = Console(file=io.StringIO(), width=10_000, color_system=None, record=True)
    app.help_print(path, console=console)
    yield f"### {' '.join(path)}\n\n{as_markdown(console.export_text())}\n"
    command = app
    for name in path:
        command = command[name]
    for name in command:
        if not name.startswith("-"):
            yield from helps(app, *path, name)


def as_markdown(help_text: str) -> str:
    """Each row of the help's boxes becomes an item of a list."""
    usage, _, rest = help_text.partition("╭─ Common options")[0].partition("\n")
    description, *boxes = rest.split("╭")
    lines = [f"`{usage.removeprefix('Usage: ').strip()}`", "", description.strip(), ""]
    for row in (row.strip("│* ") for box in boxes for row in box.splitlines() if row.startswith("│")):
        name, _, meaning = row.partition("  ")
        lines += [f"- `{name}` {' '.join(_OBVIOUS.sub('', meaning).split())}".rstrip()] if row else []
    return "\n".join(lines).strip()


def reference() -> str:
    parts = [_HEAD]
    for title, commands in GROUPS.items():
        parts += [f"## {title}\n", *(text for name in commands for text in helps(build_app(name), name))]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
