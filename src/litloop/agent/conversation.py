"""The agent loop: ask the model, run its tools, and let the workflow have its say in between."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.tools import ToolDefinition

from litloop.agent.client import Client, ContextFullError, ModelError
from litloop.agent.messages import mend, opening, said, spoken
from litloop.agent.sizes import request_tokens
from litloop.agent.transcript import Transcript
from litloop.errors import LitloopError
from litloop.tools.toolbox import Toolbox
from litloop.workflows.budget import RESEARCH_SHARE
from litloop.workflows.events import Caller
from litloop.workflows.workflow import Workflow

_MOST_STEPS = 500
_MOST_UNUSABLE_REPLIES = 3
_MOST_FRUITLESS_STEPS = 10
_MADE_AGAIN = "This call was made again after a crash. If it is out of order, the first one took effect."


class StuckError(LitloopError):
    """The model keeps calling tools and gets nowhere."""


@dataclass
class Conversation:
    """One agent in one workflow. `key` names its transcript, which is taken up where it stopped."""

    workflow: Workflow
    client: Client
    caller: Caller
    key: str
    on_text: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        self._toolbox = Toolbox(self.workflow, self.caller)
        self._transcript = Transcript(self.workflow.project.ledger, self.key)
        self._room = self.workflow.project.settings.context_tokens
        self._seen: set[str] = set()
        self._cut_off = self._transcript.unanswered[:1]
        self._tools = [
            ToolDefinition(
                name=tool.name, description=tool.description, parameters_json_schema=tool.schema, strict=False
            )
            for tool in self._toolbox.tools
        ]

    @property
    def begun(self) -> bool:
        return bool(self._transcript.messages)

    def tell(self, message: str) -> None:
        """Add the user's next message. Calls that an interruption left waiting are not run."""
        if not self.begun:
            self._transcript.append(opening(self.workflow.instructions(self.caller), message))
            return
        for call in self._transcript.unanswered:
            self._transcript.answer(call, "Interrupted before it finished.")
        self._transcript.append(said(message))

    async def run(self) -> str:
        """Work until the workflow is finished or lets the agent stop. Returns the agent's last words."""
        fruitless = 0
        for _ in range(_MOST_STEPS):
            if calls := self._transcript.unanswered:
                progress = [await self._call(call) for call in calls]
                fruitless = 0 if any(progress) else fruitless + 1
            elif answer := self._transcript.final_answer:
                nudge = await self.workflow.stopping(self.caller, spoken(answer))
                if nudge is None:
                    return spoken(answer)
                self.tell(nudge)
            if self.workflow.finished:
                return ""
            if fruitless >= _MOST_FRUITLESS_STEPS:
                raise StuckError(f"the model made only refused or repeated calls for {fruitless} steps")
            if reminder := self.workflow.before_step(self.caller):
                self.tell(reminder)
            self._transcript.append(await self._usable_response())
        raise StuckError(f"the model took {_MOST_STEPS} steps without finishing")

    async def _call(self, call: ToolCallPart) -> bool:
        """Run one tool, and say whether that brought anything new."""
        result = await self._toolbox.call(call.tool_name, call.args_as_dict())
        if result.refused and call in self._cut_off:
            result = replace(result, data=result.data | {"resumed": _MADE_AGAIN})
        self._transcript.answer(call, result.text)
        outcome = json.dumps([call.tool_name, call.args, result.text])
        is_new = outcome not in self._seen
        self._seen.add(outcome)
        return is_new and not result.refused

    async def _usable_response(self) -> ModelResponse:
        for _ in range(_MOST_UNUSABLE_REPLIES):
            response = mend(await self._request(), [tool.name for tool in self._tools])
            if response.finish_reason == "length":
                # Mending would turn half a report into a valid call.
                flaw = "cut off at the output limit"
            elif not (response.tool_calls or spoken(response)):
                flaw = "empty"
            else:
                return response
            self.tell(f"Your last message was {flaw}. Go on with a tool call or a concise answer.")
        raise ModelError(
            f"The model's reply was {flaw} {_MOST_UNUSABLE_REPLIES} times in a row. "
            "Use a model that can call tools."
        )

    async def _request(self) -> ModelResponse:
        # Miners stop early, so that the reserve is left to the one who writes the report.
        share = 1.0 if self.caller.is_root else RESEARCH_SHARE
        while True:
            if request_tokens(self._transcript.visible(), self._tools) > self._room * 0.8:
                self._transcript.compact(self._room // 3)
            messages = self._transcript.visible()
            try:
                return await self.client.request(
                    messages, self.workflow.meter, self._tools, share=share, on_text=self.on_text
                )
            except ContextFullError:
                self._room = request_tokens(messages, self._tools)
                if not self._transcript.compact(self._room // 3):
                    raise
