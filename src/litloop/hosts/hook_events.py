"""The hook's answer for a conversation that holds a run or loop, or is opening one."""

from functools import partial

from litloop.agent.bench import workbench
from litloop.errors import LitloopError
from litloop.hosts.aftermath import after_host_tool
from litloop.hosts.commands import COMMANDS, run_command
from litloop.hosts.hook import Answer, HookEvent
from litloop.workflows.conversations.benches import Benches
from litloop.workflows.conversations.conversation import Conversation, published
from litloop.workflows.conversations.relay import ADVISOR_AGENT, NO_TOOLS, Relay
from litloop.workflows.events import RefusedError
from litloop.workflows.knowledge.run import KnowledgeRun


async def answer(event: HookEvent) -> Answer:
    async with Benches(partial(workbench, outside=True)) as benches:
        conversation = Conversation(benches, event.speaker, "mcp")
        if ADVISOR_AGENT in (event.text("agent_type"), event.arguments.get("subagent_type")):
            return await _advisor(event, conversation)
        return await _ANSWERS[event.name](event, conversation) if event.name in _ANSWERS else None


async def _session_start(event: HookEvent, conversation: Conversation) -> Answer:
    if event.text("source") == "compact":
        return event.tell(await conversation.started())
    await conversation.subagents_alive(())
    return None


async def _session_end(event: HookEvent, conversation: Conversation) -> Answer:
    await conversation.ended()
    return None


async def _prompt(event: HookEvent, conversation: Conversation) -> Answer:
    if not (event.command and event.command[1] in COMMANDS):
        return event.tell(await conversation.before_step())
    try:
        shown = await run_command(conversation, event.command[1], event.command[2] or "")
    except LitloopError as error:
        return _block(str(error))
    # Blocking the prompt is the only way to show a result without a model retyping it.
    if not shown.prompt:
        return _block(shown.text)
    return {"systemMessage": shown.text, **(event.tell(shown.prompt) or {})}


async def _before_tool(event: HookEvent, conversation: Conversation) -> Answer:
    return event.deny(await conversation.before_tool(event.action))


async def _after_tool(event: HookEvent, conversation: Conversation) -> Answer:
    await after_host_tool(conversation, event.tool, event.arguments, event.fields.get("tool_response"))
    return event.tell(await conversation.before_step())


async def _stop(event: HookEvent, conversation: Conversation) -> Answer:
    woken = bool(event.fields.get("background_tasks"))
    stop = await conversation.stopping(event.text("last_assistant_message"), will_be_woken=woken)
    if stop.published:
        return {"systemMessage": published(stop.published)}
    return _block(stop.nudge) if stop.nudge else None


async def _subagent_start(event: HookEvent, conversation: Conversation) -> Answer:
    return event.tell(await conversation.subagent_started())


async def _subagent_stop(event: HookEvent, conversation: Conversation) -> Answer:
    await conversation.subagent_ended(event.text("last_assistant_message"))
    return None


_ANSWERS = {
    "SessionStart": _session_start,
    "SessionEnd": _session_end,
    "UserPromptSubmit": _prompt,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "Stop": _stop,
    "SubagentStart": _subagent_start,
    "SubagentStop": _subagent_stop,
}


async def _advisor(event: HookEvent, conversation: Conversation) -> Answer:
    """An event of the advisor's sub-agent, or of the call that starts it."""
    run = await conversation.holding.current()
    if not isinstance(run, KnowledgeRun):
        return None
    if event.name == "SubagentStop":
        Relay(run).answered(event.text("last_assistant_message"))
    if event.name != "PreToolUse":
        return None
    if not conversation.caller.is_root:
        return event.deny(NO_TOOLS)
    try:
        return event.allow_with({"prompt": Relay(run).message(), "run_in_background": False})
    except RefusedError as refusal:
        return event.deny(str(refusal))


def _block(reason: str) -> Answer:
    return {"decision": "block", "reason": reason}
