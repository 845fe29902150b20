"""One run of a loop's `derive.py`, and whether it shows anything."""

from dataclasses import dataclass

from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.workflows.derivations import consent, sandbox
from litloop.workflows.derivations.checks import instrument
from litloop.workflows.loops.record import LoopRecord

_CAUSE_LENGTH = 300


@dataclass(frozen=True)
class Trial:
    problem: str | None
    """Why the script does not meet the contract."""
    execution: sandbox.Execution | None = None
    output_path: str = ""


async def try_script(project: Project, loop: LoopRecord, source: str) -> Trial:
    """Run the script, and keep what it prints beside it."""
    if not consent.is_granted(project, loop):
        return Trial(
            "derive.py was not run, because the user has not allowed it on this machine. "
            f"They can, with: litloop resume {loop.id} --allow-code"
        )
    try:
        script = instrument(source, "derive.py")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return Trial(f"derive.py is not valid Python: {error}.")
    folder = project.layout.inside(loop.folder)
    execution = await sandbox.execute(
        script, folder, project.layout.inside(project.layout.derivations.parent)
    )
    try:
        write_atomically(folder / "output.txt", project.settings.scrub(execution.output))
    except OSError as error:
        return Trial(f"The output of derive.py cannot be kept as output.txt: {error.strerror}.")
    return Trial(project.settings.scrub(_problem(execution)) or None, execution, f"{loop.folder}/output.txt")


def _problem(execution: sandbox.Execution) -> str:
    if execution.exit_code is None:
        return f"derive.py was stopped at the time limit of {sandbox.SECONDS} seconds. Make it do less."
    if execution.exit_code != 0:
        cause = execution.output.strip().rpartition("\n")[2][-_CAUSE_LENGTH:] or "it printed nothing"
        return f"derive.py failed with exit code {execution.exit_code}: {cause}"
    if execution.failed:
        return (
            f"The check in line {min(execution.failed)} of derive.py failed, and the script hid the failure."
        )
    if not execution.passed:
        return (
            "derive.py executed no check of its own. Add an `assert` on a computed result; "
            "one that cannot fail or is never reached does not count."
        )
    return ""
