"""The hooks, commands and skills that Claude Code and Codex both get."""

import json
from pathlib import Path
from typing import Any

import yaml

from litloop.hosts.install.changes import Edit, whole_file
from litloop.hosts.launching import hook_line
from litloop.workflows.prompts import SKILLS, skill_names

# Seconds. Stopping may check a whole report, and a command may read a library.
_EVENTS = {
    "SessionStart": 60,
    "UserPromptSubmit": 1800,
    "PreToolUse": 60,
    "PostToolUse": 60,
    "SubagentStart": 60,
    "SubagentStop": 60,
    "Stop": 1800,
}


def hook_groups(host: str, **more_events: int) -> dict[str, dict[str, Any]]:
    return {
        event: {"hooks": [{"type": "command", "command": hook_line(host), "timeout": seconds}]}
        for event, seconds in (_EVENTS | more_events).items()
    }


def skill_files(folder: Path, prefix: str = "") -> list[Edit]:
    return [
        whole_file(folder / f"{prefix}{name}" / "SKILL.md", (SKILLS / name / "SKILL.md").read_text("utf-8"))
        for name in skill_names()
    ]


def markdown(front_matter: dict[str, Any], body: str) -> str:
    return (
        f"---\n{yaml.safe_dump(front_matter, sort_keys=False, allow_unicode=True, width=1000)}---\n\n{body}\n"
    )


def pretty_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"
