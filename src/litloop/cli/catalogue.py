"""The commands, by group. Standard library only, so that `--help` is instant.

Command `a-b` is `command` in `litloop.cli.commands.a_b`: a function, or a cyclopts `App` of subcommands.
"""

GROUPS = {
    "Research": {
        "ask": "Answer a question with a report whose citations are checked.",
        "resume": "Continue a run that was interrupted or ran out of budget.",
        "runs": "List runs, or show one.",
        "chat": "Talk to the agent, with slash commands (also plain `litloop`).",
        "check": "Audit a manuscript's references, quotes and numbers.",
        "export": "Write a report or the library in another format.",
        "screen": "Include or exclude works yourself, and show the flow of records.",
        "update": "Replay a run's searches and report what has changed.",
    },
    "Library and sources": {
        "add": "Add PDFs, exports, a Zotero collection, DOIs, arXiv ids or URLs.",
        "list": "List the works in the library.",
        "merges": "Explain why records were merged, or undo a merge.",
        "remove": "Remove works that nothing cites.",
        "quote": "Find a quotation in a work, with its page.",
        "search": "Search the library and scholarly services.",
        "enrich": "Complete DOIs with authors, citation counts and abstracts.",
        "trace": "List the works that cite a work, or that it cites.",
        "fetch": "Download open-access full texts.",
    },
    "Contract-checked commands": {
        "study-init": "Create the project, or change its title and question.",
        "survey": "Show a survey's stages, or go on to the next.",
        "survey-scan": "Survey, stage 1: frame the question and scan the web.",
        "survey-scholar": "Survey, stage 2: search the literature for candidates.",
        "survey-map": "Survey, stage 3: map approaches and gaps.",
        "survey-papers": "Survey, stage 4: include or exclude each paper.",
        "survey-report": "Survey, stage 5: write the report.",
        "paper": "Read one paper closely and write a note on it.",
        "derive": "Test a statement with a script that runs.",
        "write": "Write or revise a text until it passes the check.",
        "review": "Look for what is wrong, in a fresh context.",
        "status": "Show the study, its loops and its artifacts.",
    },
    "Agents and set-up": {
        "loop": "Open, list, show, note, close or abort loops.",
        "tool": "Call an agent tool under the workflow's rules.",
        "config": "Show or store settings and keys.",
        "doctor": "Check the model, the sources and the hosts.",
        "install": "Add litloop to dsh, Claude Code or Codex.",
        "uninstall": "Undo an install.",
        "mcp": "Serve the tools to an MCP client over stdio.",
        "hook": "Answer a host's hook event, given as JSON on stdin.",
    },
}

COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}


def overview() -> str:
    """The text of `litloop --help`."""
    lines = [
        "Usage: litloop COMMAND [ARGS] [--root DIR] [--json] [--offline]",
        "",
        "A research agent whose citations, quotes and numbers are checked by code.",
    ]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:<16}{summary}" for name, summary in group.items())]
    return "\n".join([*lines, "", "`litloop COMMAND --help` shows a command's options."])
