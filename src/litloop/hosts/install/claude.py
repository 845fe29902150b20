"""Claude Code loads a plugin that lies among the user's skills, so none of its settings is touched."""

from litloop import __version__
from litloop.hosts.commands import COMMANDS
from litloop.hosts.install.changes import Setup, whole_file
from litloop.hosts.install.shared_files import hook_groups, markdown, pretty_json, skill_files
from litloop.hosts.launching import host_home, python_module
from litloop.workflows.prompts import prompt

PLUGIN_ID = "litloop@skills-dir"


def setup() -> Setup:
    home = host_home("CLAUDE_CONFIG_DIR", ".claude")
    plugin = home / "skills" / "litloop"
    edits = [whole_file(plugin / name, content) for name, content in _files().items()]
    advice = "Restart Claude Code, then try: /litloop:ask How do lichens grow?"
    return Setup(home, edits + skill_files(plugin / "skills"), advice)


def _files() -> dict[str, str]:
    program, *arguments = python_module("litloop", "mcp")
    about = "Literature research whose citations, quotes and numbers are checked by code."
    hooks = {event: [group] for event, group in hook_groups("claude", SessionEnd=10).items()}
    advisor = {
        "name": "advisor",
        "description": "Only for when litloop's consult_advisor asks for it.",
        "tools": [],
    }
    files: dict[str, str] = {
        ".claude-plugin/plugin.json": pretty_json(
            {"name": "litloop", "version": __version__, "description": about}
        ),
        ".mcp.json": pretty_json({"mcpServers": {"litloop": {"command": program, "args": arguments}}}),
        "hooks/hooks.json": pretty_json({"hooks": hooks}),
        "agents/advisor.md": markdown(advisor, prompt("advisor")),
    }
    for name, command in COMMANDS.items():
        front = {
            "description": command.summary,
            "argument-hint": command.hint,
            "disable-model-invocation": True,
        }
        files[f"commands/{name}.md"] = markdown(
            front, prompt("hosts/command", name=name, arguments="$ARGUMENTS")
        )
    return files
