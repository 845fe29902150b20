"""Which run or loop a conversation holds. One conversation at a time holds each."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from litloop.errors import InputError
from litloop.project.files import write_atomically
from litloop.project.layout import Layout
from litloop.project.ledger.documents import Document
from litloop.project.project import Project
from litloop.workflows import registry
from litloop.workflows.conversations.benches import Benches
from litloop.workflows.conversations.browsing import BROWSING_TOOLS, Browsing
from litloop.workflows.conversations.seats import Hold, Seat, Speaker, read_seat, seat_path
from litloop.workflows.events import RefusedError
from litloop.workflows.runs.run import Run
from litloop.workflows.workflow import Workflow


class Holder(Document):
    stored_as = "holder"

    conversation: str = ""


def hold_on(workflow: Workflow) -> Hold:
    return Hold(str(workflow.project.layout.root), workflow.id)


def _holder(workflow: Workflow) -> str:
    return (workflow.project.ledger.documents.get(Holder, workflow.id) or Holder()).conversation


class Holding:
    def __init__(self, benches: Benches, speaker: Speaker) -> None:
        self._benches = benches
        self._speaker = speaker

    @property
    def seat(self) -> Seat:
        return read_seat(self._speaker.conversation)

    @contextmanager
    def _editing(self) -> Iterator[Seat]:
        path = seat_path(self._speaker.conversation)
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name("seats.lock")):
            seat = self.seat
            yield seat
            write_atomically(path, seat.to_json())

    async def current(self) -> Workflow | None:
        """The workflow whose rules bind the speaker now."""
        seat = self.seat
        if started_for := seat.miners.get(self._speaker.agent):
            return await self._load(started_for)
        for hold in reversed(seat.held):
            if (workflow := await self._load(hold)) and self._is_ours(workflow) and not workflow.finished:
                return workflow
        return None

    def take_up(self, workflow: Workflow) -> None:
        """Any conversation that held it before is free from now on."""
        workflow.project.ledger.documents.put(workflow.id, Holder(conversation=self._speaker.conversation))
        hold = hold_on(workflow)
        with self._editing() as seat:
            seat.held = [*(other for other in seat.held if other != hold), hold]

    def take_up_if_free(self, workflow: Workflow) -> None:
        """Working on a loop or run takes it up, though never from another conversation."""
        is_open = not (workflow.finished or isinstance(workflow, Browsing))
        if is_open and self._speaker.caller.is_root and not _holder(workflow):
            self.take_up(workflow)

    def let_go(self, workflow: Workflow) -> None:
        if self._is_ours(workflow):
            workflow.project.ledger.documents.delete(Holder, workflow.id)
        self._drop(hold_on(workflow))

    async def let_go_of_ended(self) -> list[Workflow]:
        """Returns those that ended in this conversation's hands."""
        ended = []
        for hold in self.seat.held:
            workflow = await self._load(hold)
            if workflow is None or not self._is_ours(workflow):
                self._drop(hold)
            elif workflow.finished:
                self.let_go(workflow)
                ended.append(workflow)
        return ended

    def note_miner(self, workflow: Workflow) -> None:
        with self._editing() as seat:
            seat.miners[self._speaker.agent] = hold_on(workflow)

    def forget_miner(self, agent: str) -> None:
        with self._editing() as seat:
            seat.miners.pop(agent, None)

    async def of_miners(self) -> dict[str, Workflow]:
        """What each sub-agent was started for."""
        return {agent: flow for agent, hold in self.seat.miners.items() if (flow := await self._load(hold))}

    async def for_tool(self, name: str) -> Workflow:
        """The workflow that a call of one of our tools is meant for."""
        if workflow := await self.current():
            return workflow
        seat, root = self.seat, Layout.find(self._speaker.cwd).root
        latest = seat.held[-1] if seat.held else seat.last
        earlier = await self._load(latest) if latest else None
        if earlier and _holder(earlier) not in ("", self._speaker.conversation):
            earlier = None
        browses = name in BROWSING_TOOLS
        if earlier and browses:
            return Browsing(earlier.bench, f"talk-{self._speaker.conversation}")
        if earlier and earlier.status().get("status") == "stalled":
            return earlier
        with Project(root) as project:
            open_ones = [
                await self._benches.workflow(Hold(str(root), id)) for id in registry.open_ids(project)
            ]
        # A run that our own runner began may be under way in a terminal.
        free = [w for w in open_ones if not _holder(w) and (not isinstance(w, Run) or w.state.outside)]
        if len(free) == 1:
            return free[0]
        if browses:
            return Browsing(await self._benches.at(root), f"talk-{self._speaker.conversation}")
        if earlier and earlier.finished:
            return earlier
        ids = ", ".join(workflow.id for workflow in open_ones)
        raise RefusedError(
            "This conversation has no run or loop. Open one with `ask` or `run_command`."
            + (f" If the user wants one of these taken up, the command is `resume ID`: {ids}." if ids else "")
        )

    def _is_ours(self, workflow: Workflow) -> bool:
        return _holder(workflow) == self._speaker.conversation

    def _drop(self, hold: Hold) -> None:
        with self._editing() as seat:
            seat.held, seat.last = [other for other in seat.held if other != hold], hold

    async def _load(self, hold: Hold) -> Workflow | None:
        """None once its project has been moved or deleted."""
        if Layout(Path(hold.root)).exists():
            with suppress(InputError):
                return await self._benches.workflow(hold)
        return None
