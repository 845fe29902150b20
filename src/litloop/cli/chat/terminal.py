"""Reading from the user: history, completion, questions, and Ctrl-C."""

import asyncio
import signal
import sys
from collections.abc import Coroutine, Iterator, Mapping

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from litloop.project.settings import cache_folder


class SlashCompleter(Completer):
    def __init__(self, commands: Mapping[str, str]) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for name, summary in self._commands.items():
            if typed and f"/{name}".startswith(typed):
                yield Completion(f"/{name}", -len(typed), display_meta=summary)


class Terminal:
    """Without a terminal, lines are read from standard input and every question is answered no."""

    def __init__(self, commands: Mapping[str, str]) -> None:
        self._session: PromptSession[str] | None = None
        if sys.stdin.isatty():
            history = cache_folder() / "chat-history"
            history.parent.mkdir(parents=True, exist_ok=True)
            history.touch(mode=0o600)
            self._session = PromptSession(history=FileHistory(history), completer=SlashCompleter(commands))

    async def read(self) -> str | None:
        """The next line, or None at the end of input."""
        if self._session is None:
            return sys.stdin.readline() or None
        try:
            return await self._session.prompt_async("› ")
        except KeyboardInterrupt:
            return ""
        except EOFError:
            return None


async def interruptibly(work: Coroutine[None, None, None]) -> bool:
    """Do the work, and say whether it finished. Ctrl-C cancels the work and not the chat."""
    task, loop = asyncio.create_task(work), asyncio.get_running_loop()
    before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        await asyncio.wait([task])
    finally:
        signal.signal(signal.SIGINT, before)
    if not task.cancelled():
        task.result()
    return not task.cancelled()
