"""The fixed prompt of a loop."""

from pathlib import PurePosixPath

from litloop.project.project import Project
from litloop.workflows.loops.commands import STAGES
from litloop.workflows.loops.places import note_path
from litloop.workflows.loops.record import LoopRecord
from litloop.workflows.loops.reviews import unverified
from litloop.workflows.prompts import prompt
from litloop.workflows.surveys.survey import ORDER

_MOST_LISTED = 40
_LIBRARY_ONLY = (
    "the library alone. Pass over any step, here or in a skill, that needs "
    "`web_search`, `read_page`, `lookup`, `fetch` or `trace`."
)


def instructions(loop: LoopRecord) -> str:
    return prompt("loops/agent", evidence=prompt("evidence"))


def task(project: Project, loop: LoopRecord) -> str:
    command, study = loop.command, project.study()
    method = prompt(
        f"loops/{command.prompt}",
        folder=loop.folder,
        target=loop.target or note_path(loop, "CITEKEY"),
        writing=prompt("loops/writing"),
        material=_material(project, loop),
    )
    facts = {
        "Subject": loop.arg,
        "Section": loop.section,
        "Citekey": loop.citekey,
        "The study": study.title or loop.title,
        "Its question": study.question if study.question != study.title else "",
        "Sources": _LIBRARY_ONLY if loop.offline or loop.sources == ["library"] else "",
        **_earlier_stages(project, loop),
    }
    contract = loop.contract()
    duties = [
        f"Deliver {command.exit}.",
        contract.requires and f"Files, relative to the project: {', '.join(contract.requires)}",
        command.notes and f"At least {command.notes} notes in the log.",
    ]
    skills = " and ".join(f"`{name}`" for name in command.skills)
    return prompt(
        "loops/task",
        kind=loop.kind,
        id=loop.id,
        facts="\n".join(f"{name}: {value}" for name, value in facts.items() if value),
        method=method,
        contract="\n".join(f"- {duty}" for duty in duties if duty),
        skills=f"Before you begin, read the method with `load_skill`: {skills}.\n\n" if skills else "",
    )


def briefing(project: Project, loop: LoopRecord) -> str:
    """For an agent with a past, which must therefore hand a review over to one that has none."""
    handover = [prompt("loops/fresh-context")] if loop.kind == "review" else []
    return "\n\n".join([instructions(loop), *handover, task(project, loop)])


def _earlier_stages(project: Project, loop: LoopRecord) -> dict[str, str]:
    """The files that there are to build on, since --force may have skipped the stages that write them."""
    if not loop.survey:
        return {}
    stages = ORDER[: ORDER.index(loop.survey.stage)]
    paths = [loop.place(template) for stage in stages for template in STAGES[stage].artifacts]
    absent = [PurePosixPath(path).name for path in paths if not (project.layout.root / path).is_file()]
    advice = " Work from the subject, search for what you need, and say that stages were skipped."
    return {
        "Earlier files": ", ".join(path for path in paths if PurePosixPath(path).name not in absent),
        "Never written": f"{', '.join(absent)}.{advice}" if absent else "",
    }


def _material(project: Project, loop: LoopRecord) -> str:
    if loop.kind != "review":
        return ""
    if loop.arg:
        return "Review the subject above. If it names a file or folder, begin with `read_file`."
    items = unverified(project)
    if not items:
        return "Nothing is marked as unverified. Review what research/INDEX.md lists, the newest first."
    lines = [f"- {item}" for item in items[-_MOST_LISTED:]]
    more = f"\n- and {len(items) - len(lines)} earlier ones" if len(items) > len(lines) else ""
    return "Review all that is unverified:\n\n" + "\n".join(lines) + more
