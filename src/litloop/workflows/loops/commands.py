"""The twelve commands, as data. Standard library only, because hooks and installers import it."""

from dataclasses import dataclass
from typing import Literal

from litloop.errors import InputError

Stage = Literal["scan", "scholar", "map", "papers", "report"]

_OPENING_FLAGS = ("no-init", "dry-run", "source")


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    hint: str
    """Its arguments. One in brackets is optional."""
    entry: tuple[str, ...] = ()
    """What must hold first: `project`, `consent`, or a survey stage as `stage:scan`."""
    exit: str = ""
    """The exit contract in words."""
    artifacts: tuple[str, ...] = ()
    """The files that must exist. `$folder` and `$target` are the loop's own."""
    checks: tuple[str, ...] = ()
    """The exit contract in the language of `contracts.language`."""
    notes: int = 0
    nudges: int = 0
    skills: tuple[str, ...] = ()
    prompt: str = ""
    """The name of its prompt file. Only a command that opens a loop has one."""
    tools: tuple[str, ...] = ()
    """Beyond those that every loop has."""
    flags: tuple[str, ...] = _OPENING_FLAGS
    """Beyond --root and --json."""
    stage: Stage | None = None

    @property
    def opens_loop(self) -> bool:
        return bool(self.prompt)

    @property
    def needs_argument(self) -> bool:
        return not self.hint.startswith("[")


_FILES = ("write_file", "edit_file")


def _stage(
    stage: Stage,
    summary: str,
    *,
    after: Stage | None,
    exit: str,
    checks: dict[str, tuple[str, ...]],
    notes: int,
) -> Command:
    """`checks` are by file, each as `name` or `name:argument`."""
    written = (
        ":".join([name, f"$folder/{file}", *argument])
        for file, its_checks in checks.items()
        for name, *argument in (check.split(":") for check in its_checks)
    )
    return Command(
        name=f"survey-{stage}",
        summary=summary,
        hint="TOPIC [--force]",
        entry=(f"stage:{after}",) if after else (),
        exit=exit,
        artifacts=tuple(f"$folder/{file}" for file in checks),
        checks=(*written, "stage-order"),
        notes=notes,
        nudges=notes,
        skills=("domain-survey",),
        prompt=f"survey-{stage}",
        tools=(*_FILES, "record_claim") if stage in ("map", "report") else _FILES,
        flags=(*_OPENING_FLAGS, "force"),
        stage=stage,
    )


_SYNTHESIS = ("min-citations:5", "citations-bib", "comparison-table", "section:gaps")

_TABLE = (
    Command(
        name="study-init",
        summary="Create the project, or change its title and question.",
        hint="[TITLE] [--question TEXT]",
        exit="study.json has a title",
        flags=("question", "no-init", "dry-run"),
    ),
    Command(
        name="survey",
        summary="Show a survey's stages, or go on to the next.",
        hint="[TOPIC] [--next] [--force] [--json]",
        flags=(*_OPENING_FLAGS, "next", "force"),
    ),
    _stage(
        "scan",
        "Survey, stage 1: frame the question and scan the web.",
        after=None,
        exit="scope.md with the decision question, the boundaries and 3 to 5 queries; sources.md with 8 "
        "distinct URLs that a search returned or that were fetched, "
        "each with type, date, credibility and use",
        checks={
            "scope.md": ("section:question", "section:boundaries", "planned-queries:3"),
            "sources.md": ("min-links:8", "no-page-entries"),
        },
        notes=2,
    ),
    _stage(
        "scholar",
        "Survey, stage 2: search the literature for candidates.",
        after="scan",
        exit="queries.md with the queries that ran; candidates.md with 12 citekeys",
        checks={"queries.md": ("queries-ran:1",), "candidates.md": ("min-citekeys:12", "citations-bib")},
        notes=3,
    ),
    _stage(
        "map",
        "Survey, stage 3: map approaches and gaps.",
        after="scholar",
        exit="landscape.md, which cites 5 works, has a comparison table and gaps, and passes the check",
        checks={"landscape.md": (*_SYNTHESIS, "cite-check")},
        notes=3,
    ),
    _stage(
        "papers",
        "Survey, stage 4: include or exclude each paper.",
        after="map",
        exit="papers.md with 10 citekeys, each included or excluded with a reason, and a close-reading queue",
        checks={"papers.md": ("min-citekeys:10", "citations-bib", "decisions:10", "reading-queue")},
        notes=2,
    ),
    _stage(
        "report",
        "Survey, stage 5: write the report.",
        after="papers",
        exit="report.md, which cites 5 works, has a comparison table, gaps and uncertainties, "
        "and passes the check",
        checks={"report.md": (*_SYNTHESIS, "section:uncertainties", "cite-check")},
        notes=3,
    ),
    Command(
        name="paper",
        summary="Read one paper closely and write a note on it.",
        hint="DOI|ARXIV|TITLE|CITEKEY",
        exit="a new or changed note on this very paper, with Core claims, Methods and Limitations, "
        "and a quotation from the paper for each core claim",
        artifacts=("$target",),
        checks=("paper-note", "note-figures"),
        notes=2,
        nudges=3,
        skills=("literature-retrieval", "pdf-reading"),
        prompt="paper",
        tools=(*_FILES, "record_claim"),
    ),
    Command(
        name="derive",
        summary="Test a statement with a script that runs.",
        hint="STATEMENT [--allow-code]",
        entry=("project", "consent"),
        exit="a new or changed derive.py that exits 0 after at least one check of its own; "
        "a new or changed validation.md with at least one route of validation",
        artifacts=("$folder/derive.py", "$folder/validation.md"),
        checks=(
            "changed:$folder/derive.py",
            "script-runs:$folder/derive.py",
            "changed:$folder/validation.md",
            "validation-route:$folder/validation.md",
            "figures-printed:$folder/validation.md",
        ),
        notes=3,
        nudges=5,
        skills=("derivation-lab",),
        prompt="derive",
        tools=(*_FILES, "run_derivation"),
        flags=(*_OPENING_FLAGS, "allow-code"),
    ),
    Command(
        name="write",
        summary="Write or revise a text until it passes the check.",
        hint="[TARGET] [§N | --section N]",
        entry=("project",),
        exit="a new or changed target, in which every sentence that changed passes the check",
        artifacts=("$target",),
        checks=("changed:$target", "cite-check-changes:$target"),
        nudges=3,
        prompt="write",
        tools=(*_FILES, "record_claim"),
        flags=(*_OPENING_FLAGS, "section"),
    ),
    Command(
        name="review",
        summary="Look for what is wrong, in a fresh context.",
        hint="[SUBJECT]",
        entry=("project",),
        exit="a new review in study.json, handed in with record_review",
        checks=("new-review",),
        nudges=3,
        skills=("scientific-reviewer",),
        prompt="review",
        tools=("record_review",),
    ),
    Command(
        name="status",
        summary="Show the study, its loops and its artifacts.",
        hint="[LOOP] [--abort] [--brief] [--json]",
        flags=("abort", "brief", "no-init", "dry-run"),
    ),
)

COMMANDS = {command.name: command for command in _TABLE}
STAGES: dict[Stage, Command] = {command.stage: command for command in _TABLE if command.stage}
LOOP_KINDS = tuple(command.name for command in _TABLE if command.opens_loop)


def command_named(name: str) -> Command:
    if name not in COMMANDS:
        raise InputError(f"There is no command {name!r}. Choose from: {', '.join(COMMANDS)}.")
    return COMMANDS[name]
