"""Miners as conversations of our own, run side by side."""

import asyncio

from litloop.agent.client import Client
from litloop.agent.conversation import Conversation
from litloop.errors import LitloopError
from litloop.workflows.events import Caller
from litloop.workflows.workflow import Workflow


class Miners:
    def __init__(self, workflow: Workflow, client: Client) -> None:
        self._workflow = workflow
        self._client = client
        self._seats = asyncio.Semaphore(workflow.project.settings.miners)
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def start(self, miner: str) -> None:
        self._tasks[miner] = asyncio.create_task(self._mine(miner))

    def take_up_unfinished(self) -> None:
        for miner in self._workflow.crew.miners.values():
            if miner.status == "working" and miner.task:
                self._workflow.crew.enlist(miner.id)
                self.start(miner.id)

    async def wait(self) -> None:
        await asyncio.gather(*self._tasks.values())
        self._tasks.clear()

    async def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        self._tasks.clear()

    async def _mine(self, miner: str) -> None:
        workflow, caller = self._workflow, Caller(miner, depth=1)
        async with self._seats:
            conversation = Conversation(workflow, self._client, caller, f"{workflow.id}/{miner}")
            if not conversation.begun:
                conversation.tell(workflow.crew.miners[miner].task)
            workflow.subagent_started(caller)
            try:
                workflow.subagent_ended(caller, await conversation.run())
            except LitloopError as error:
                workflow.crew.settle(miner, "failed", str(error))
