"""Tools for the agent's own files. The workflow keeps each path inside the project and off its state."""

from litloop.errors import InputError
from litloop.project.files import write_atomically
from litloop.tools.tool import Call, Reply, tool
from litloop.workflows.workflow import Workflow


@tool("write")
async def write_file(call: Call[Workflow], path: str, content: str) -> Reply:
    """Create or replace a text file. The path is relative to the project."""
    target = call.workflow.resolve(call.caller, path)
    try:
        write_atomically(target, content)
    except (IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give the path of a file.") from error
    return {"written": call.workflow.project.layout.relative(target)}
