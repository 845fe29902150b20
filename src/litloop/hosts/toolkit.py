"""The tools that a host gets: those of every workflow, and the two that open one."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, ValidationError

from litloop.errors import InputError, LitloopError
from litloop.hosts import commands
from litloop.project.files import first_problem
from litloop.report.record import Mode
from litloop.tools.catalogue import TOOLS
from litloop.tools.tool import Many, Reply, Tool, tool
from litloop.tools.toolbox import Result, Toolbox
from litloop.workflows.conversations.conversation import Conversation
from litloop.workflows.conversations.relay import Relay
from litloop.workflows.events import Action, RefusedError
from litloop.workflows.knowledge.run import KnowledgeRun


@tool("protocol")
async def ask(
    conversation: Conversation,
    question: str,
    mode: Mode = "search",
    sources: Annotated[Many[str], Field(description="Such as library, openalex or scopus.")] = [],  # noqa: B006
) -> Reply:
    """Open a run that answers the user's question with a checked report, and get its instructions. Mode
    `knowledge` questions an advisor first and verifies what it says."""
    await conversation.before_agents_command()
    return (await commands.open_run(conversation, question, mode=mode, sources=sources)).to_json()


@tool("protocol")
async def run_command(
    conversation: Conversation,
    name: Annotated[str, Field(json_schema_extra={"enum": [*commands.COMMANDS]})],
    arguments: Annotated[str, Field(description="As the user typed them.")] = "",
) -> Reply:
    """Run a litloop command that the user has asked for. Follow the `prompt` that it may return."""
    return (await commands.run_command(conversation, name, arguments, by_agent=True)).to_json()


_OPENERS = {opener.name: opener for opener in (ask, run_command)}

# A host has sub-agents of its own.
HOSTED_TOOLS: dict[str, Tool] = _OPENERS | {name: tool for name, tool in TOOLS.items() if name != "delegate"}


async def call_tool(
    conversation: Conversation, name: str, arguments: Mapping[str, Any], *, can_relay: bool = False
) -> Result:
    """`can_relay` says that the host can run the advisor as a sub-agent."""
    try:
        if name not in HOSTED_TOOLS:
            raise InputError(f"There is no tool {name!r}. Use one of: {', '.join(HOSTED_TOOLS)}.")
        if name in _OPENERS:
            return Result(await _open(conversation, _OPENERS[name], arguments))
        workflow = await conversation.holding.for_tool(name)
        if (
            name == "consult_advisor"
            and can_relay
            and isinstance(workflow, KnowledgeRun)
            and not workflow.bench.models
        ):
            result = await _relay(conversation, workflow, arguments)
        else:
            result = await Toolbox(workflow, conversation.caller).call(name, arguments)
    except LitloopError as error:
        return Result({"error": str(error)}, error.exit_code)
    if name != "loop_status":
        conversation.holding.take_up_if_free(workflow)
    return result


async def _open(conversation: Conversation, opener: Tool, arguments: Mapping[str, Any]) -> Reply:
    try:
        given = opener.arguments.model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        raise InputError(f"Bad arguments ({first_problem(error)}). Call {opener.name} again.") from error
    return await opener.handler(conversation, **dict(given))


async def _relay(conversation: Conversation, run: KnowledgeRun, arguments: Mapping[str, Any]) -> Result:
    action = Action("consult_advisor", "protocol")
    if reason := run.before_tool(conversation.caller, action):
        raise RefusedError(reason)
    result = Result(await Relay(run).consult(str(arguments.get("question") or "")))
    run.after_tool(conversation.caller, action, arguments, None, result.text)
    return result
