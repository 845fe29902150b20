"""The rows that put litloop into a dsh profile."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litloop.hosts.launching import python_module
from litloop.report.record import Mode
from litloop.workflows.prompts import prompt

Row = dict[str, Any]

PLUGIN = Path(__file__).with_name("plugin.mjs")
ROW_PREFIX = "litloop"


@dataclass(frozen=True)
class Preset:
    name: str
    mode: Mode


PRESETS = {
    "scopus-scholar": Preset("Search-driven mode (搜索驱动模式)", "search"),
    "scopus-knowledge": Preset("Knowledge-driven mode (知识驱动模式)", "knowledge"),
}


def rows(plugin: str, *, with_presets: bool) -> list[Row]:
    """`plugin` is a path or a package name. A profile without presets gets the plugin at its top level."""
    if not with_presets:
        return [_plugin(plugin), _dsh("tool-present") | {"id": f"{ROW_PREFIX}-present"}]
    return [
        _dsh("agent-preset", id=id, name=preset.name, order=order, plugins=_preset_rows(id, plugin))
        | {"id": f"{ROW_PREFIX}-{id}"}
        for order, (id, preset) in enumerate(PRESETS.items(), 20)
    ]


def _preset_rows(preset: str, plugin: str) -> list[Row]:
    """A preset inherits no tool, so it lists those of dsh that research needs."""
    shell = "tool-pwsh" if sys.platform == "win32" else "tool-bash"
    plain = "time-context tool-fs tool-jobs skill-filesystem tool-skill tool-subagent-control tool-ask-user"
    compaction = [
        _dsh(name) for name in ("compaction-basic", "command-compact", "compaction-tool-result-pruner")
    ]
    return [
        _dsh("persona", prefix=prompt(f"hosts/{preset}")),
        *map(_dsh, [shell, *plain.split(), "tool-present"]),
        _dsh("agent-instructions", maxBytes=65536),
        _dsh("tool-fs-search", sampleOverCapGlobResults=False),
        _dsh("tool-subagent", provider="spawn", toolName="subagent"),
        _dsh("tool-web", fetch=True, searchTimeoutMs=60000),
        {
            "id": "compaction",
            "name": "cordis:group",
            "group": True,
            "isolate": {"compaction": True, "toolResultPruner": True},
            "config": compaction,
        },
        _plugin(plugin, preset=preset),
    ]


def _plugin(name: str, **config: str) -> Row:
    return {
        "id": ROW_PREFIX,
        "name": name,
        "config": {"command": python_module("litloop.hosts.dsh"), **config},
    }


def _dsh(package: str, /, **config: object) -> Row:
    return {"id": package, "name": f"@deepseek-ai/dsh-{package}"} | ({"config": config} if config else {})
