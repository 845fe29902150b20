"""What the twelve commands and `loop` share: their options, asking for consent, and printing."""

import os
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cyclopts import Parameter

from litloop.agent.commands import Done, run_command
from litloop.cli.common import Common, printable
from litloop.project.settings import JudgeName
from litloop.workflows.budget import Limits
from litloop.workflows.loops.commands import COMMANDS
from litloop.workflows.loops.invocation import Invocation
from litloop.workflows.overview.status import ALERT


@Parameter(name="*", group="Agent")
@dataclass(frozen=True)
class AgentFlags(Limits):
    model: str | None = None
    """provider:name, such as deepseek:deepseek-flash, or none."""
    judge: JudgeName | None = None
    """Who decides whether a source supports a sentence."""
    no_agent: bool = False
    """Print the loop's prompt, to be carried out with `litloop tool`. The default without a model."""

    @property
    def limits(self) -> Limits:
        return Limits(self.max_tokens, self.max_searches, self.max_cost, self.max_minutes)


@Parameter(name="*", group="Loop")
@dataclass(frozen=True)
class LoopFlags:
    no_init: bool = False
    """Do not create a project where there is none."""
    dry_run: bool = False
    """Print the prompt and change nothing."""
    library: list[Path] | None = None
    """A folder or file of your papers, which is added first. Without --source, nothing else is searched."""
    source: list[str] | None = None
    """A source to search, such as library or openalex. Repeat it for several."""


AGENT_DEFAULTS, LOOP_DEFAULTS = AgentFlags(), LoopFlags()


async def run(invocation: Invocation, flags: LoopFlags, agent: AgentFlags, common: Common) -> int:
    invocation = replace(
        invocation,
        no_init=flags.no_init,
        dry_run=flags.dry_run,
        sources=tuple(flags.source or ()),
        json=common.json,
    )
    # Of the commands without a loop, only `status` asks a model, so only there may a bad one be a problem.
    needs_model = invocation.command.opens_loop or invocation.next or invocation.name == "status"
    model = (
        agent.model
        if needs_model and not (invocation.dry_run or invocation.brief or invocation.abort)
        else "none"
    )
    with common.project(model=model, judge=agent.judge) as project:
        done = await run_command(
            project,
            invocation,
            library=flags.library or (),
            limits=agent.limits,
            no_agent=agent.no_agent,
            consent=ask_at_the_terminal,
        )
    return show(common, done)


def stage_command(name: str) -> Callable[..., Awaitable[int]]:
    async def command(
        *topic: str,
        force: bool = False,
        flags: LoopFlags = LOOP_DEFAULTS,
        agent: AgentFlags = AGENT_DEFAULTS,
        common: Common = Common(),
    ) -> int:
        return await run(Invocation(name, " ".join(topic), force=force), flags, agent, common)

    command.__doc__ = f"""{COMMANDS[name].summary}

    It closes with {COMMANDS[name].exit}.

    Args:
        topic: The same in every stage of a survey, in any language.
        force: Skip the earlier stages that are unfinished, and reset this one and those after it.
    """
    return command


async def ask_at_the_terminal(question: str) -> bool:
    """No, where nobody is there to answer."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    try:
        answer: str = await PromptSession(output=create_output(sys.stderr)).prompt_async(f"{question} [y/N] ")
    except (EOFError, KeyboardInterrupt):
        return False
    return answer.strip().lower() in ("y", "yes", "是")


def show(common: Common, done: Done) -> int:
    if common.json:
        common.show(done.data, done.text)
    else:
        print_page(done.text)
    return done.exit_code


def print_page(text: str) -> None:
    """With the lines that need attention in red."""
    coloured = (sys.stdout.isatty() or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")
    for line in printable(text).split("\n"):
        print(f"\x1b[31m{line}\x1b[0m" if coloured and line.startswith(ALERT) else line)
