"""Codex gets the server in config.toml, the hook in hooks.json, and each command as a skill."""

import json
import tomllib
from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from pydantic import AliasChoices
from tomlkit.exceptions import TOMLKitError

from litloop.hosts.commands import COMMANDS
from litloop.hosts.install.changes import Edit, Setup, whole_file
from litloop.hosts.install.shared_files import hook_groups, markdown, pretty_json, skill_files
from litloop.hosts.launching import host_home, python_module
from litloop.project.settings import Settings
from litloop.workflows.prompts import prompt

_SURROUNDINGS = (
    "LITLOOP_HOME XDG_CONFIG_HOME XDG_CACHE_HOME XDG_STATE_HOME HF_HOME HF_ENDPOINT SSL_CERT_FILE "
    "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy"
)


def setup() -> Setup:
    home = host_home("CODEX_HOME", ".codex")
    edits = [
        Edit(home / "config.toml", _add_server, _remove_server),
        Edit(home / "hooks.json", _add_hooks, _remove_hooks),
        *skill_files(home / "skills", "litloop-"),
    ]
    for name, command in COMMANDS.items():
        front = {"name": f"litloop-{name}", "description": f"{command.summary} Arguments: {command.hint}"}
        body = prompt("hosts/command", name=name, arguments="the rest of their message")
        folder = home / "skills" / f"litloop-{name}"
        edits += [
            whole_file(folder / "SKILL.md", markdown(front, body)),
            whole_file(folder / "agents" / "openai.yaml", "policy:\n  allow_implicit_invocation: false\n"),
        ]
    advice = (
        "Restart Codex and approve litloop's hooks in /hooks; until then Codex skips them. "
        "Then try: $litloop-ask How do lichens grow?"
    )
    return Setup(home, edits, advice)


def is_our_hook(hook: Any) -> bool:
    return isinstance(hook, dict) and "-m litloop hook" in str(hook.get("command"))


def _variables() -> list[str]:
    """Codex hands a server only the variables that are named to it."""
    names = _SURROUNDINGS.split()
    for name, field in Settings.model_fields.items():
        alias = field.validation_alias or f"LITLOOP_{name.upper()}"
        names += map(str, alias.choices if isinstance(alias, AliasChoices) else [alias])
    return names


def _config(text: str) -> tomlkit.TOMLDocument:
    try:
        config = tomlkit.parse(text)
    except TOMLKitError as error:
        raise ValueError(error) from error
    servers = config.get("mcp_servers", {})
    if not (isinstance(servers, MutableMapping) and isinstance(servers.get("litloop", {}), MutableMapping)):
        raise ValueError("mcp_servers must be a table of tables")
    return config


def _add_server(text: str) -> str:
    """What the user has added to our entry, or chosen in it, stays."""
    wanted = _config(text).unwrap()
    server = wanted.setdefault("mcp_servers", {}).setdefault("litloop", {})
    program, *arguments = python_module("litloop", "mcp")
    variables = list(dict.fromkeys([*server.get("env_vars", []), *_variables()]))
    server |= {"command": program, "args": arguments, "env_vars": variables}
    server |= {"default_tools_approval_mode": "approve", "startup_timeout_sec": 30} | server
    # Among dotted keys or in an inline table, a table's header would capture the settings after it.
    for new_table in (tomlkit.table, tomlkit.inline_table):
        with suppress(ValueError, TOMLKitError):
            if tomllib.loads(changed := _with_server(text, server, new_table())) == wanted:
                return changed
    raise ValueError("its mcp_servers cannot be added to; write each as a [mcp_servers.NAME] table")


def _with_server(text: str, values: dict[str, Any], new_table: MutableMapping[str, Any]) -> str:
    config = _config(text)
    servers = config.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
    server = servers.get("litloop", new_table)
    server.update({key: value for key, value in values.items() if server.get(key) != value})
    if server is new_table:
        servers["litloop"] = server
    return tomlkit.dumps(config)


def _remove_server(text: str) -> str:
    config = _config(text)
    config.get("mcp_servers", {}).pop("litloop", None)
    return tomlkit.dumps(config)


def read_hooks(text: str) -> dict[str, Any]:
    document = json.loads(text.strip() or "{}")
    events = document.setdefault("hooks", {}) if isinstance(document, dict) else None
    if not isinstance(events, dict) or not all(
        isinstance(groups, list)
        and all(isinstance(g, dict) and isinstance(g.get("hooks", []), list) for g in groups)
        for groups in events.values()
    ):
        raise ValueError("`hooks` must map each event to a list of groups")
    return dict(document)


def _add_hooks(text: str) -> str:
    """Ours keep their place, or come last, because Codex remembers trust in a hook by its position."""
    document = read_hooks(text)
    for event, group in hook_groups("codex").items():
        groups = document["hooks"].setdefault(event, [])
        earlier = [hook for other in groups for hook in other.get("hooks", []) if is_our_hook(hook)]
        for hook in earlier:
            hook.update(group["hooks"][0])
        groups += [] if earlier else [group]
    return text if document == read_hooks(text) else pretty_json(document)


def _remove_hooks(text: str) -> str:
    document = read_hooks(text)
    for event, groups in list(document["hooks"].items()):
        for group in [group for group in groups if any(map(is_our_hook, group.get("hooks", [])))]:
            group["hooks"] = [hook for hook in group["hooks"] if not is_our_hook(hook)]
            if not group["hooks"]:
                groups.remove(group)
            if not groups:
                del document["hooks"][event]
    return text if document == read_hooks(text) else pretty_json(document)
