"""The entry point. It imports only the command that runs."""

import io
import sys

from litloop import __version__
from litloop.cli.catalogue import COMMANDS, overview


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # A legacy Windows console encoding cannot hold a Chinese title.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    name, arguments = _split(sys.argv[1:] if argv is None else argv)
    if name in ("--help", "-h", "help"):
        print(overview())
        return 0
    if name == "--version":
        print(f"litloop {__version__}")
        return 0
    if name == "hook" and arguments in ([], ["--host", "claude"], ["--host", "codex"]):
        # A host runs this at every event, so it cannot wait for the argument parser to load.
        from litloop.hosts.hook import run_hook

        return run_hook(arguments[1] if arguments else None)
    if name not in COMMANDS:
        from difflib import get_close_matches

        guess = "".join(f" Did you mean `{near}`?" for near in get_close_matches(name, COMMANDS, 1))
        print(f"litloop: there is no command {name!r}.{guess} `litloop --help` lists them.", file=sys.stderr)
        return 2

    from litloop.cli.dispatch import dispatch

    return dispatch(name, arguments)


def _split(argv: list[str]) -> tuple[str, list[str]]:
    """The command and its arguments. The common options may also stand before the command."""
    position = 0
    while position < len(argv) and argv[position].split("=")[0] in ("--root", "--json", "--offline"):
        position += 2 if argv[position] == "--root" else 1
    if position >= len(argv):
        return "chat", argv
    return argv[position], argv[position + 1 :] + argv[:position]
