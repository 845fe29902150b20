"""The hosts' own tools, described by what they do. Standard library only, because hooks import it."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from litloop.hosts.shell import Step, resolve, steps, written_paths
from litloop.workflows.events import Action, ActionKind

_TOOLS: dict[ActionKind, str] = {
    "write": "write edit multiedit notebookedit str_replace_editor apply_patch",
    "code": "bash pwsh powershell shell shell_command exec_command monitor",
    "web": "websearch web_search webfetch web_fetch",
    "delegate": "agent task subagent subagent_fork workflow spawn_agent",
}
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names.split()}
_OTHER_SERVERS_SEARCH = re.compile(r"mcp__.*__.*(?:search|fetch|scrape|browse)", re.IGNORECASE)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$", re.MULTILINE)


def action_of(name: str, arguments: Mapping[str, Any], cwd: Path) -> Action:
    kind = _KINDS.get(name.lower(), "search" if _OTHER_SERVERS_SEARCH.match(name) else "other")
    if kind == "code":
        return _shell_action(name, arguments, cwd)
    if kind == "write" and arguments.get("command") != "view":
        named = [arguments.get(key) for key in ("file_path", "notebook_path", "path")]
        files = [*named, *(_patched(arguments) if name == "apply_patch" else [])]
        return Action(name, kind, _resolved(cwd, files))
    # Rules know `read` as our tool for papers; dsh gives that name to its tool for files.
    return Action("read_file" if name == "read" else name, "other" if kind == "write" else kind)


def litloop_steps(name: str, arguments: Mapping[str, Any], cwd: Path) -> list[Step]:
    """The parts of a shell command that work on a run or loop through our command line."""
    is_shell = _KINDS.get(name.lower()) == "code"
    return [step for step in _steps(arguments, cwd) if _steers(step)] if is_shell else []


def _shell_action(name: str, arguments: Mapping[str, Any], cwd: Path) -> Action:
    parts = _steps(arguments, cwd)
    paths = [path for step in parts for path in written_paths(step)]
    paths += _resolved(cwd, _patched(arguments)) if any(s.program == "apply_patch" for s in parts) else ()
    # `litloop tool` applies the rules by itself, but takes every caller for the root agent.
    return Action(name, "protocol" if parts and all(map(_steers, parts)) else "code", tuple(paths))


def _steers(step: Step) -> bool:
    return bool({"tool", "loop"} & set((step.litloop_arguments or [])[:3]))


def _steps(arguments: Mapping[str, Any], cwd: Path) -> list[Step]:
    command = arguments.get("command") or arguments.get("cmd") or ""
    line = shlex.join(map(str, command)) if isinstance(command, list) else str(command)
    return steps(line, resolve(cwd, str(arguments.get("workdir") or ".")) or cwd)


def _patched(arguments: Mapping[str, Any]) -> list[str]:
    return [
        path for text in arguments.values() if isinstance(text, str) for path in _PATCHED_FILE.findall(text)
    ]


def _resolved(cwd: Path, names: list[Any]) -> tuple[Path, ...]:
    return tuple(path for name in names if isinstance(name, str) and (path := resolve(cwd, name)))
