import logging
from contextlib import aclosing
from typing import Annotated

from cyclopts import Parameter

from litloop.cli.chat.chat import SLASH_COMMANDS, Chat
from litloop.cli.chat.screen import Screen
from litloop.cli.chat.terminal import Terminal, interruptibly
from litloop.cli.common import Common
from litloop.errors import LitloopError
from litloop.project.settings import JudgeName


async def command(
    *,
    source: list[str] | None = None,
    model: str | None = None,
    judge: JudgeName | None = None,
    go_on: Annotated[bool, Parameter(name="--continue")] = False,
    common: Common = Common(),
) -> int:
    """Talk to the agent, and run /ask and the twelve commands. Tab completes; Ctrl-C interrupts.

    Args:
        source: A source to search; `library` alone keeps every query on this machine.
        model: provider:name, such as deepseek:deepseek-flash.
        judge: Who decides whether a source supports a sentence.
        go_on: Go on with this project's last conversation.
    """
    screen, terminal = Screen(), Terminal(SLASH_COMMANDS)
    logging.getLogger("litloop").handlers = [screen]
    settings = common.project(model=model, judge=judge).settings
    async with aclosing(Chat(settings, source or [], screen, go_on=go_on)) as chat:
        await chat.enter(common.root)
        screen.say(
            f"litloop in {chat.project.layout.root}, model {settings.model}. /help lists the commands."
        )
        while (line := await terminal.read()) is not None and line.strip() not in ("/exit", "/quit"):
            try:
                if line.strip() and not await interruptibly(chat.handle(line.strip())):
                    screen.say("\nInterrupted; all work is kept. Say what to do differently, or /resume.")
            except (LitloopError, OSError) as error:
                screen.say(f"litloop: {error}")
            screen.say()
    return 0
