"""The events of a host's conversation, answered by the workflow that it holds. With none, it is free."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from litloop.project.ledger.searches import Search
from litloop.report.record import Usage
from litloop.workflows.conversations.benches import Benches
from litloop.workflows.conversations.holding import Holding
from litloop.workflows.conversations.seats import Speaker, guard_projects, seat_path
from litloop.workflows.events import Action, RefusedError
from litloop.workflows.prompts import prompt
from litloop.workflows.runs.run import Run
from litloop.workflows.workflow import Workflow

_USERS_FLAGS = {"root", "library", "allow-code", "max-searches", "max-tokens"}


@dataclass(frozen=True)
class Stop:
    nudge: str | None = None
    """Why the agent must go on."""
    published: Run | None = None
    """The run that has just ended with a report."""


class Conversation:
    """`manners` names the prompts that say what is particular to the host."""

    def __init__(self, benches: Benches, speaker: Speaker, manners: str) -> None:
        self.benches = benches
        self.speaker = speaker
        self.caller = speaker.caller
        self.holding = Holding(benches, speaker)
        self._manners = manners

    @property
    def is_new(self) -> bool:
        """Whether it has never worked on a run or loop."""
        return not seat_path(self.speaker.conversation).exists()

    async def started(self) -> str | None:
        """The briefing again, for a conversation that was compacted in the middle of its work."""
        workflow = await self.holding.current()
        return f"{self._briefing(workflow)}\n\n{prompt('hosts/taken-up')}" if workflow else None

    async def ended(self, *, for_good: bool = False) -> None:
        """Most conversations can be reopened, so they keep what they hold."""
        await self.subagents_alive(())
        if for_good and not self.is_new:
            while workflow := await self.holding.current():
                self.holding.let_go(workflow)
            await self.holding.let_go_of_ended()
            seat_path(self.speaker.conversation).unlink()

    async def before_agents_command(self, flags: Iterable[str] = (), *, only_looks: bool = False) -> None:
        """People may start what they like. An agent may not widen its reach, or walk away from its work."""
        for flag in set(flags) & _USERS_FLAGS:
            raise RefusedError(f"Only the user can give --{flag}. Ask them to type the command themselves.")
        if only_looks:
            return
        if not self.caller.is_root:
            raise RefusedError("A sub-agent cannot open a run or a loop.")
        if workflow := await self.holding.current():
            raise RefusedError(f"{workflow.id} is still open here. Finish it first; `loop_status` says how.")

    def opened(self, workflow: Workflow) -> str:
        """Take up what a command opened. Returns the agent's prompt."""
        self.holding.take_up(workflow)
        return self._briefing(workflow)

    def resumed(self, workflow: Workflow) -> str:
        workflow.take_over()
        return f"{self.opened(workflow)}\n\n{prompt('hosts/taken-up')}"

    async def before_step(self) -> str | None:
        """What the agent should be told now: that its report is out, or a reminder that has changed."""
        if not self.caller.is_root:
            return None
        notes = [self.handover(run) for run in await self.holding.let_go_of_ended() if isinstance(run, Run)]
        if (workflow := await self.holding.current()) and (reminder := workflow.before_step(self.caller)):
            notes.append(reminder)
        return "\n".join(notes) or None

    async def before_tool(self, action: Action) -> str | None:
        """Why one of the host's own tools is denied, or None."""
        workflow = await self.holding.current()
        return guard_projects(action) or (workflow.before_tool(self.caller, action) if workflow else None)

    async def after_tool(self, action: Action, searches: Sequence[Search] = ()) -> None:
        """`searches` are what the host's web tools did, which counts as ours would."""
        if workflow := await self.holding.current():
            for search in searches:
                workflow.project.ledger.searches.log(search.model_copy(update={"scope": workflow.id}))
            workflow.after_tool(self.caller, action, {"queries": [s.query for s in searches]}, None, "")

    async def spent(self, usage: Usage) -> None:
        """Where a host tells what its agents use, the run's budget covers them."""
        if usage.requests and (workflow := await self.holding.current()):
            workflow.meter.charge(usage)

    async def stopping(self, answer: str, *, will_be_woken: bool = False) -> Stop:
        """`will_be_woken` says that the host goes on by itself when a sub-agent ends."""
        if not self.caller.is_root:
            return Stop()
        if workflow := await self.holding.current():
            waiting = bool(workflow.crew.working)
            if waiting and will_be_woken:
                return Stop()
            # Words spoken while miners are out are not the report.
            if nudge := await workflow.stopping(self.caller, "" if waiting else answer):
                return Stop(nudge)
        runs = [run for run in await self.holding.let_go_of_ended() if isinstance(run, Run)]
        return Stop(published=runs[-1] if runs else None)

    async def subagent_started(self) -> str | None:
        """The sub-agent's instructions."""
        if not (workflow := await self.holding.current()):
            return None
        self.holding.note_miner(workflow)
        workflow.subagent_started(self.caller)
        return f"{workflow.instructions(self.caller)}\n\n{self._setting(workflow)}"

    async def subagent_ended(self, answer: str) -> None:
        if self.speaker.agent in self.holding.seat.miners:
            if workflow := await self.holding.current():
                workflow.subagent_ended(self.caller, answer)
            self.holding.forget_miner(self.speaker.agent)

    async def subagents_alive(self, alive: Collection[str]) -> None:
        """Any other went down with its host, and must not hold the report back."""
        for agent, workflow in (await self.holding.of_miners()).items():
            if agent not in alive:
                workflow.crew.settle(agent, "failed")
                self.holding.forget_miner(agent)

    async def stopped_subagents(self) -> list[str]:
        """Those that the rules have stopped, for a host that can end them."""
        miners = await self.holding.of_miners()
        return [agent for agent, workflow in miners.items() if workflow.crew.was_stopped(agent)]

    def handover(self, run: Run) -> str:
        return f"{published(run)} {prompt(f'hosts/{self._manners}-handover')}"

    def _briefing(self, workflow: Workflow) -> str:
        return f"{workflow.briefing(self.caller)}\n\n{self._setting(workflow)}"

    def _setting(self, workflow: Workflow) -> str:
        return prompt(
            "hosts/hosted", folder=workflow.project.layout.root, tools=prompt(f"hosts/{self._manners}-tools")
        )


def published(run: Run) -> str:
    state = run.state
    return " ".join([f"The checked report is {state.status}: {run.report_path}", *state.shortfalls])
