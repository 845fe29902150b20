import json
import sys
from typing import Annotated, Any

from cyclopts import Parameter

from litloop.agent.bench import workbench
from litloop.cli.common import Common, as_json
from litloop.errors import InputError
from litloop.tools.catalogue import TOOLS
from litloop.tools.tool import Tool
from litloop.tools.toolbox import Toolbox
from litloop.workflows import registry
from litloop.workflows.events import Caller


async def command(
    name: str | None = None,
    arguments: Annotated[str, Parameter(allow_leading_hyphen=True)] = "{}",
    /,
    *,
    run: str | None = None,
    loop: str | None = None,
    list_tools: Annotated[bool, Parameter(name="--list")] = False,
    wait: float | None = None,
    common: Common = Common(),
) -> int:
    """Call an agent tool under the rules of an open run or loop. The reply is JSON.

    Args:
        name: The tool.
        arguments: A JSON object, or - to read it from standard input.
        run: The run to act in. Default: the only run or loop that is open.
        loop: The loop to act in.
        list_tools: List the tools with their arguments; all of them when nothing is open.
        wait: Seconds to wait for the advisor before answering "still thinking". Default: 45.
    """
    if name is None and not list_tools:
        raise InputError("Name a tool. `litloop tool --list` shows them.")
    given = _parse(arguments)
    with common.project() as project:
        if list_tools and not (run or loop) and len(registry.open_ids(project)) != 1:
            return _list(common, list(TOOLS.values()))
        chosen = registry.choose(project, run=run, loop=loop)
        async with workbench(project, outside=True) as bench:
            bench.patience = bench.patience if wait is None else wait
            workflow, caller = registry.load(bench, chosen), Caller(chosen)
            toolbox = Toolbox(workflow, caller)
            if name is None or list_tools:
                return _list(common, toolbox.tools)
            result = await toolbox.call(name, given)
            reminder = workflow.before_step(caller)
    reply = result.data | ({"reminder": reminder} if reminder else {})
    print(as_json(reply) if sys.stdout.isatty() else json.dumps(reply, ensure_ascii=False))
    return result.exit_code


def _parse(arguments: str) -> dict[str, Any]:
    try:
        given = json.loads(sys.stdin.buffer.read() if arguments == "-" else arguments, strict=False)
        json.dumps(given, ensure_ascii=False).encode()
    except ValueError as error:
        raise InputError(
            f"The arguments are not valid JSON: {error}. Pass one quoted JSON object."
        ) from error
    if not isinstance(given, dict):
        raise InputError('The arguments must be a JSON object, such as \'{"queries": ["panda milk"]}\'.')
    return given


def _list(common: Common, tools: list[Tool]) -> int:
    described = [{"name": t.name, "description": t.description, "parameters": t.schema} for t in tools]
    entries = [f"{t.name}: {t.description}\n  {json.dumps(t.schema, ensure_ascii=False)}" for t in tools]
    common.show(described, "\n\n".join(entries))
    return 0
