"""The fixed prompt of a loop."""

from litloop.project.project import Project
from litloop.workflows.loops.places import note_path
from litloop.workflows.loops.record import LoopRecord
from litloop.workflows.loops.reviews import unverified
from litloop.workflows.prompts import prompt

_MOST_LISTED = 40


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
        "Sources": "the library alone; there is no web"
        if loop.offline or loop.sources == ["library"]
        else "",
    }
    contract = loop.contract()
    duties = [
        f"Deliver {command.exit}.",
        contract.requires and f"Files, relative to the project: {', '.join(contract.requires)}",
        command.notes and f"At least {command.notes} notes, one after each step.",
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
