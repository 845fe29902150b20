"""Tools for the agent's own files. The workflow keeps each path inside the project and off its state."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from litloop.errors import InputError
from litloop.project.files import write_atomically
from litloop.tools.tool import Call, Reply, tool
from litloop.workflows.events import RefusedError
from litloop.workflows.loops.places import read_artifact
from litloop.workflows.workflow import Workflow

_PART_LENGTH = 12_000
_MOST_NAMES = 200


@tool("read")
async def read_file(call: Call[Workflow], path: str, part: Annotated[int, Field(ge=1)] = 1) -> Reply:
    """Read a text file of the project, or list a folder. For a paper, use `read`."""
    target = _visible(call, path)
    if target.is_dir():
        names = sorted(each.name + "/" * each.is_dir() for each in target.glob("[!.]*"))
        return {"count": len(names), "files": names[:_MOST_NAMES]}
    text = call.workflow.project.settings.scrub(read_artifact(target))
    parts = [text[start : start + _PART_LENGTH] for start in range(0, len(text) or 1, _PART_LENGTH)]
    if part > len(parts):
        raise InputError(f"There is no part {part}; the last is {len(parts)}.")
    return {"part": part, "parts": len(parts), "text": parts[part - 1]}


@tool("write")
async def write_file(call: Call[Workflow], path: str, content: str) -> Reply:
    """Create or replace a text file. The path is relative to the project."""
    return _save(call, _visible(call, path), content)


@tool("write")
async def edit_file(
    call: Call[Workflow],
    path: str,
    old: Annotated[str, Field(description="Must occur exactly once. Leave it out to append.")] = "",
    new: str = "",
) -> Reply:
    """Replace one stretch of a text file, or append to the file, and leave the rest as it is."""
    target = _visible(call, path)
    text = read_artifact(target) if old or target.exists() else ""
    if old and (count := text.count(old)) != 1:
        fix = "Give more of the words around it." if count else "Copy it from read_file."
        raise InputError(f"`old` occurs {count} times in {path}. {fix}")
    text = text.replace(old, new) if old else text + "\n" * (text[-1:] not in "\n") + new
    if target.exists() and b"\r\n" in target.read_bytes():
        text = text.replace("\n", "\r\n")
    return _save(call, target, text)


def _visible(call: Call[Workflow], path: str) -> Path:
    """Hidden files hold keys, and hooks that other programs run."""
    target = call.workflow.resolve(call.caller, path)
    if any(name.startswith(".") for name in target.relative_to(call.workflow.project.layout.root).parts):
        raise RefusedError(f"{path} is hidden, and the file tools leave hidden files alone.")
    return target


def _save(call: Call[Workflow], target: Path, content: str) -> Reply:
    name = call.workflow.project.layout.relative(target)
    try:
        write_atomically(target, content.encode(errors="replace"))
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}. Give the path of a file.") from error
    return {"written": name}
