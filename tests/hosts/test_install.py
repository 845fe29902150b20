"""`install`, `uninstall`, and what `doctor` makes of them."""

import json
import os
import shlex
import subprocess
import sys
import time
import tomllib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from litloop.hosts.dsh.presets import rows
from litloop.hosts.health import check_hosts
from litloop.hosts.heartbeat import beat
from litloop.hosts.install.patch_file import with_rows, without_rows

WEB = "dsh/profiles/web/cordis.patch.yml"
TAGGED = "# Mine.\n- id: llm  # 模型\n  config:\n    key: !!js process.env.KEY ?? ''\n# The end.\n"
CONFIG = '# Mine.\nmodel = "x"  # 模型\n\n[mcp_servers.other]\ncommand = "other"\n\n[tui]\ntheme = "dark"\n'
HOOKS = '{\n    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}\n}'

OWN_FILES = [
    ("claude", {}),
    ("claude", {"claude/settings.json": "{}", "claude/skills/mine/SKILL.md": "Mine."}),
    ("codex", {}),
    ("codex", {"codex/config.toml": CONFIG, "codex/hooks.json": HOOKS}),
    ("codex", {"codex/config.toml": "\ufeff" + CONFIG.replace("\n", "\r\n"), "codex/hooks.json": ""}),
    ("codex", {"codex/config.toml": 'mcp_servers = { other = { command = "other" } }'}),
    ("codex", {"codex/config.toml": 'mcp_servers.other.command = "other"\nmodel = "x"\n'}),
    (
        "codex",
        {
            "codex/config.toml": '[mcp_servers.a]\ncommand = "a"\n[tui]\n'
            '[mcp_servers.litloop]\ncommand = "old"\n'
        },
    ),
    ("dsh", {}),
    ("dsh", {WEB: "# Your patch layer.\n[]\n"}),
    ("dsh", {WEB: TAGGED}),
    ("dsh", {WEB: "\ufeff" + TAGGED.replace("\n", "\r\n").rstrip()}),
]


def tree(home):
    return {
        path.relative_to(home).as_posix(): path.is_file() and path.read_bytes() for path in home.rglob("*")
    }


def put(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def patches(text):
    return yaml.load(text, yaml.BaseLoader)


@pytest.mark.parametrize(("host", "files"), OWN_FILES)
def test_install_shows_its_changes_repeats_and_is_undone_exactly(cli, homes, host, files):
    put(homes, files)
    before = tree(homes)
    planned = cli("install", host, "--dry-run", "--json").json["changes"]
    assert tree(homes) == before
    assert cli("install", host, "--json").json["changes"] == planned
    installed = tree(homes)
    changed = {
        str(homes / name) for name, content in installed.items() if content and content != before.get(name)
    }
    assert changed - {change["path"] for change in planned} == {str(homes / host / "litloop-receipt.json")}
    if host == "codex":
        old = tomllib.loads(files.get("codex/config.toml", "").removeprefix("\ufeff"))
        new = tomllib.loads(installed["codex/config.toml"].decode("utf-8-sig"))
        assert {"SCOPUS_API_KEY", "LITLOOP_HOME"} < set(new["mcp_servers"].pop("litloop")["env_vars"])
        old.setdefault("mcp_servers", {}).pop("litloop", None)
        assert new == old
    assert (cli("install", host).out, tree(homes)) == ("There is nothing to change.\n", installed)
    assert (cli("uninstall", host, "--dry-run").code, tree(homes)) == (0, installed)
    assert (cli("uninstall").code, tree(homes)) == (0, before)
    assert cli("uninstall").out == "There is nothing to change.\n"


@pytest.mark.parametrize("reinstall", [False, True])
def test_what_the_user_changes_after_the_install_survives_the_uninstall(cli, homes, reinstall):
    put(homes, {WEB: TAGGED, "codex/config.toml": CONFIG, "codex/hooks.json": HOOKS})
    later = {WEB: "- id: later\n", "codex/config.toml": "[later]\n", "codex/hooks.json": "\n"}
    for host in ("dsh", "codex"):
        cli("install", host)
    assert all(line in (homes / WEB).read_text() for line in TAGGED.splitlines())
    put(homes, {name: (homes / name).read_text() + text for name, text in later.items()})
    if reinstall:
        assert [cli("install", host, "--json").json["changes"] for host in ("dsh", "codex")] == [[], []]
    cli("uninstall")
    assert (homes / WEB).read_text() == TAGGED + later[WEB]
    assert (homes / "codex/config.toml").read_text().split() == (CONFIG + "[later]").split()
    assert json.loads((homes / "codex/hooks.json").read_text()) == json.loads(HOOKS)


@pytest.mark.parametrize(
    ("host", "name", "content"),
    [
        ("codex", "codex/config.toml", "model = "),
        ("codex", "codex/config.toml", "mcp_servers = 3"),
        ("codex", "codex/config.toml", "model = 'x'".encode("utf-16")),
        ("codex", "codex/hooks.json", '{"hooks": '),
        ("codex", "codex/hooks.json", '{"hooks": {"Stop": "x"}}'),
        ("dsh", "dsh/profiles/headless/cordis.patch.yml", "- id: [oops"),
        ("dsh", "dsh/profiles/headless/cordis.patch.yml", "id: not a list"),
    ],
)
def test_a_damaged_settings_file_is_refused_and_nothing_is_touched(cli, homes, host, name, content):
    put(homes, {name: content})
    before = tree(homes)
    outcome = cli("install", host)
    assert (outcome.code, name in outcome.err, tree(homes)) == (2, True, before)


def test_a_linked_private_config_stays_linked_and_private(cli, homes):
    put(homes, {"dotfiles/config.toml": CONFIG, "codex/hooks.json": HOOKS})
    (homes / "dotfiles/config.toml").chmod(0o600)
    (config := homes / "codex/config.toml").symlink_to(homes / "dotfiles/config.toml")
    cli("install", "codex")
    assert (config.is_symlink(), config.stat().st_mode & 0o777, "litloop" in config.read_text()) == (
        True,
        0o600,
        True,
    )


def test_the_hook_line_runs_from_a_python_whose_path_has_spaces(cli, homes, monkeypatch):
    python = homes / "it's my python"
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    cli("install", "claude")
    monkeypatch.setattr("sys.executable", str(python))
    assert "another litloop or Python" in check_hosts()[0].detail
    cli("install", "claude")
    hooks = json.loads((homes / "claude/skills/litloop/hooks/hooks.json").read_text())["hooks"]
    subprocess.run(
        hooks["Stop"][0]["hooks"][0]["command"], shell=True, input=b'{"hook_event_name": "Stop"}', check=True
    )
    assert check_hosts()[0].detail == "in use"


@pytest.mark.parametrize(
    "flags",
    [("claude", "--profile", "web"), ("dsh", "--profile", "../x"), ("dsh", "--bundle", ".."), ("vim",)],
)
def test_bad_arguments_change_nothing(cli, homes, flags):
    assert (cli("install", *flags).code, tree(homes)) == (2, {})


ITEMS = [
    "- id: a\n",
    "- {id: b}  # why\n",
    "# note\n",
    "\n",
    "- id: c\n  text: |\n    two\n",
    "- x: !!js a.b\n",
]
PATCHES = st.lists(st.sampled_from(ITEMS), max_size=5).map("".join) | st.sampled_from(
    [
        "[]",
        "[] # none\n",
        "[{id: a}]",
        "---\n- id: a",
        "  - id: a\n",
        "# only a comment",
        "[\n  {id: a},\n]\n",
    ]
)


@settings(max_examples=25)
@given(PATCHES, st.booleans())
def test_any_patch_file_keeps_its_rows_and_comments(text, with_presets):
    own, wanted = patches(text) or [], rows("/a b/plugin.mjs", with_presets=with_presets)
    changed = with_rows(with_rows(text, rows("/old.mjs", with_presets=not with_presets)), wanted)
    assert patches(changed) == [patches(json.dumps({"insert": wanted})), *own]
    assert with_rows(changed, wanted) == changed
    assert patches(without_rows(changed)) == own
    assert without_rows(changed).count("#") == changed.count("#") == text.count("#")


@pytest.mark.parametrize(
    ("host", "transcript", "complaint"),
    [
        ("dsh", "sessions/p/s/log.jsonl", "without loading the plugin"),
        ("claude", "projects/p/s.jsonl", "without calling"),
    ],
)
def test_doctor_notices_a_host_that_ran_without_us(cli, homes, host, transcript, complaint):
    def checked():
        outcome = cli("doctor", "--json")
        return outcome.code, next(
            check["detail"] for check in outcome.json["checks"] if check["name"] == host
        )

    cli("install", host)
    assert checked() == (0, "installed, and not yet started")
    put(homes / host, {transcript: "{}"})
    os.utime(homes / host / transcript, (time.time() + 5,) * 2)
    assert (checked()[0], complaint in checked()[1]) == (1, True)
    beat(host)
    assert checked() == (0, "in use")
    os.utime(homes / host / transcript, (time.time() + 3600,) * 2)
    assert complaint in checked()[1]


@pytest.mark.parametrize(
    ("host", "files", "complaint"),
    [
        ("claude", {"claude/settings.json": '{"disableAllHooks": true}'}, "Hooks are skipped"),
        (
            "claude",
            {"claude/settings.json": '{"enabledPlugins": {"litloop@skills-dir": false}}'},
            "switched off",
        ),
        ("claude", {"claude/settings.json": "{"}, "cannot be read"),
        ("codex", {}, "Approve them"),
        ("codex", {"codex/hooks.json": "{}"}, "litloop install codex"),
        ("dsh", {WEB: "[]", "dsh/profiles/headless/cordis.patch.yml": "[]"}, "litloop install dsh"),
    ],
)
def test_doctor_reads_the_hosts_settings(cli, homes, host, files, complaint):
    assert check_hosts() == []
    cli("install", host)
    put(homes, files)
    (health,) = check_hosts()
    assert (health.host, health.ok, complaint in health.detail) == (host, False, True)
