"""A conversation in the ledger. Each message is saved as it arrives, so a resume pays for nothing twice."""

from typing import Any

from pydantic_ai.messages import (
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    ToolCallPart,
    ToolReturnPart,
)

from litloop.agent.sizes import message_tokens
from litloop.project.ledger import Ledger
from litloop.project.ledger.documents import Document

_DROPPED = (
    "[Dropped to save room. It is still in the ledger: `loop_status` lists your claims, `read` the text.]"
)


class Entry(Document):
    stored_as = "message"

    message: Any = None


class Window(Document):
    """Which part of a conversation is still sent. It moves rarely: each move costs the prompt cache."""

    stored_as = "window"

    results_from: int = 0
    steps_from: int = 0


class Transcript:
    def __init__(self, ledger: Ledger, conversation: str) -> None:
        self._documents = ledger.documents
        self._key = conversation
        entries = self._documents.all(Entry, f"{conversation}#")
        self.messages = ModelMessagesTypeAdapter.validate_python([entry.message for entry in entries])
        self._window = self._documents.get(Window, conversation) or Window()

    def append(self, message: ModelMessage) -> None:
        stored = ModelMessagesTypeAdapter.dump_python([message], mode="json")[0]
        self._documents.put(f"{self._key}#{len(self.messages):06}", Entry(message=stored))
        self.messages.append(message)

    def answer(self, call: ToolCallPart, result: str) -> None:
        self.append(ModelRequest(parts=[ToolReturnPart(call.tool_name, result, call.tool_call_id)]))

    @property
    def unanswered(self) -> list[ToolCallPart]:
        """The calls of the last response that have no result yet. Results are saved in their order."""
        for later, message in enumerate(reversed(self.messages)):
            if isinstance(message, ModelResponse):
                return message.tool_calls[later:]
        return []

    @property
    def final_answer(self) -> ModelResponse | None:
        """The last message, if with it the model ended its turn."""
        last = self.messages[-1]
        return last if isinstance(last, ModelResponse) and not last.tool_calls else None

    def visible(self) -> list[ModelMessage]:
        shown = (self._shown(index, message) for index, message in enumerate(self.messages))
        return [message for message in shown if message]

    @property
    def tokens(self) -> int:
        return sum(map(message_tokens, self.visible()))

    def compact(self, target: int) -> bool:
        """Drop old tool results, then old steps, until `target` tokens are left. Say if anything went."""
        before = self.tokens
        steps = [index for index, message in enumerate(self.messages) if isinstance(message, ModelResponse)]
        moves = [(bound, index) for bound in ("results_from", "steps_from") for index in steps]
        for bound, index in moves:
            if self.tokens > target:
                setattr(self._window, bound, max(index, getattr(self._window, bound)))
        if self.tokens == before > target:
            # Only the newest results are left to drop.
            self._window.results_from = len(self.messages)
        self._documents.put(self._key, self._window)
        return self.tokens < before

    def _shown(self, index: int, message: ModelMessage) -> ModelMessage | None:
        result = message.parts[0] if isinstance(message.parts[0], ToolReturnPart) else None
        if index < self._window.steps_from and (result or isinstance(message, ModelResponse)):
            return None
        if index < self._window.results_from and result and len(str(result.content)) > len(_DROPPED):
            return ModelRequest(parts=[ToolReturnPart(result.tool_name, _DROPPED, result.tool_call_id)])
        return message
