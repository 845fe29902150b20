"""Calls that may outlast a client's patience. Each goes on as a job, which a later call picks up."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import count

from litloop.errors import InputError
from litloop.tools.toolbox import Result


@dataclass(frozen=True)
class _Job:
    call: str
    future: Future[Result]


class Jobs:
    """The work runs on the loop of another thread, so that even a long computation cannot delay a reply."""

    def __init__(self, worker: asyncio.AbstractEventLoop, patience: float) -> None:
        self._worker = worker
        self._patience = patience
        self._numbers = count(1)
        self._jobs: dict[str, _Job] = {}

    async def run(self, call: str, work: Callable[[], Coroutine[None, None, Result]]) -> Result:
        """`call` says who asked for what. Asking again for what is under way only picks it up."""
        name = next((name for name, job in self._jobs.items() if job.call == call), None)
        if name is None:
            name = f"job-{next(self._numbers)}"
            self._jobs[name] = _Job(call, asyncio.run_coroutine_threadsafe(work(), self._worker))
        return await self.pick_up(name)

    async def pick_up(self, name: str) -> Result:
        if name not in self._jobs:
            raise InputError(
                f"There is no job {name!r}: it was picked up, or the server restarted. Call `loop_status`."
            )
        future = self._jobs[name].future
        await asyncio.wait([asyncio.wrap_future(future)], timeout=self._patience)
        if not future.done():
            return Result(
                {"state": "running", "job": name, "next": "Call `wait` with this job to get its result."}
            )
        self._jobs.pop(name, None)
        return future.result()
