"""The tools and commands over MCP, for any client. The rules hold in each call, with or without hooks."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from anyio.from_thread import start_blocking_portal
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from litloop import __version__
from litloop.agent.bench import workbench
from litloop.errors import InputError, LitloopError
from litloop.hosts.commands import COMMANDS, run_command
from litloop.hosts.hook import STAMP
from litloop.hosts.jobs import Jobs
from litloop.hosts.toolkit import HOSTED_TOOLS, call_tool
from litloop.project.project import Project
from litloop.tools.toolbox import Result
from litloop.workflows.conversations.benches import Benches
from litloop.workflows.conversations.conversation import Conversation
from litloop.workflows.conversations.relay import ADVISOR_AGENT, NO_TOOLS
from litloop.workflows.conversations.seats import Speaker
from litloop.workflows.prompts import prompt
from litloop.workflows.workbench import Workbench

LONGEST_CALL_SECONDS = 48

_WAIT = types.Tool(
    name="wait",
    description="Get the result of a call that was still running.",
    input_schema={"type": "object", "properties": {"job": {"type": "string"}}, "required": ["job"]},
)


def serve(root: Path | None, patience: float, *, offline: bool = False) -> None:
    """Serve over stdio until the client leaves. Nothing is opened or written before the first call."""
    if not 0 < patience <= LONGEST_CALL_SECONDS:
        raise InputError(f"--wait must be above 0 and at most {LONGEST_CALL_SECONDS} seconds.")
    if offline:
        os.environ["LITLOOP_OFFLINE"] = "1"

    @asynccontextmanager
    async def open_bench(project: Project) -> AsyncIterator[Workbench]:
        async with workbench(project, outside=True) as bench:
            # So that "still thinking" comes before the call would turn into a job.
            bench.patience = patience * 0.8
            yield bench

    with start_blocking_portal() as worker, worker.wrap_async_context_manager(Benches(open_bench)) as benches:
        service = _Service(benches, Jobs(worker.call(asyncio.get_running_loop), patience), root)
        try:
            asyncio.run(service.run())
        finally:
            worker.call(service.client_left)


class _Service:
    def __init__(self, benches: Benches, jobs: Jobs, root: Path | None) -> None:
        self._benches = benches
        self._jobs = jobs
        self._root = root and root.expanduser().resolve()
        self._unnamed = Speaker(f"mcp-{uuid4()}", self._root or Path.cwd())
        """A client that does not say who is calling is one conversation."""

    async def run(self) -> None:
        server: Server[Any] = Server(
            "litloop",
            version=__version__,
            instructions=prompt("hosts/server"),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def client_left(self) -> None:
        await self._conversation(self._unnamed).ended(for_good=True)

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        tools = [
            types.Tool(name=t.name, description=t.description, input_schema=t.schema)
            for t in HOSTED_TOOLS.values()
        ]
        return types.ListToolsResult(tools=[*tools, _WAIT])

    async def _call_tool(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        arguments = dict(call.arguments or {})
        stamp = given if isinstance(given := arguments.pop(STAMP, None), dict) else {}
        conversation = self._conversation(self._speaker(stamp, context.meta or {}))

        async def work() -> Result:
            result = await call_tool(
                conversation, call.name, arguments, can_relay=stamp.get("host") == "claude"
            )
            reminder = await conversation.before_step()
            return replace(result, data=result.data | {"reminder": reminder}) if reminder else result

        try:
            if stamp.get("role") == ADVISOR_AGENT:
                raise InputError(NO_TOOLS)
            if call.name == _WAIT.name:
                result = await self._jobs.pick_up(str(arguments.get("job")))
            else:
                result = await self._jobs.run(repr((conversation.speaker, call.name, arguments)), work)
        except (LitloopError, OSError) as error:
            result = Result({"error": str(error)}, exit_code=1)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=result.text)], is_error=result.refused
        )

    async def _list_prompts(self, *_: object) -> types.ListPromptsResult:
        # Our Claude Code plugin has these as commands already, and would show each twice.
        commands = {} if "CLAUDE_PLUGIN_ROOT" in os.environ else COMMANDS
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(
                    name=name,
                    description=command.summary,
                    arguments=[
                        types.PromptArgument(name="arguments", description=command.hint, required=False)
                    ],
                )
                for name, command in commands.items()
            ]
        )

    async def _get_prompt(
        self, context: ServerRequestContext[Any], asked: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        conversation = self._conversation(self._speaker({}, context.meta or {}))
        line = " ".join((asked.arguments or {}).values())

        async def work() -> Result:
            return Result((await run_command(conversation, asked.name, line)).to_json())

        try:
            shown = (await self._jobs.run(json.dumps([asked.name, line]), work)).data
        except (LitloopError, OSError) as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        text = shown.get("prompt") or shown.get("text") or json.dumps(shown)
        message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text))
        return types.GetPromptResult(messages=[message])

    def _conversation(self, speaker: Speaker) -> Conversation:
        return Conversation(self._benches, speaker, "mcp")

    def _speaker(self, stamp: Mapping[str, Any], meta: Mapping[str, Any]) -> Speaker:
        """Our hook knows best. Without it, Codex names the caller in each call, Claude Code only once."""
        session = (
            stamp.get("conversation") or meta.get("sessionId") or os.environ.get("CLAUDE_CODE_SESSION_ID")
        )
        if not session:
            return self._unnamed
        thread = stamp.get("agent", meta.get("threadId"))
        agent = str(thread) if thread and thread != session else ""
        cwd = self._root or Path(str(stamp.get("cwd") or Path.cwd()))
        return Speaker(str(session), cwd, agent, depth=int(bool(agent)))
