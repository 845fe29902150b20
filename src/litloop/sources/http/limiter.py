"""How fast, and how many at once, one service may be asked."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

# Requests that leave evenly spaced do not arrive so.
_MARGIN = 1.06


class Limiter:
    """Spaces requests evenly. Lane "" is every request; a named lane is a class with a stricter rate."""

    def __init__(self, rates: Mapping[str, float], at_once: int) -> None:
        self.rates = dict(rates)
        self.at_once = at_once
        self._running = 0
        self._vacancy = asyncio.Event()
        self._last: dict[str, float] = {}
        self._held_until = 0.0
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        """One of the `at_once` places. A semaphore would not do, since headers change their number."""
        while self._running >= self.at_once:
            self._vacancy.clear()
            await self._vacancy.wait()
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._vacancy.set()

    async def turn(self, lane: str) -> None:
        """Wait until a request of this lane may leave."""
        async with self._queues[lane]:
            while (wait := self._earliest(lane) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self.stamp(lane)

    def stamp(self, lane: str) -> None:
        """Count the gap to the next request from now."""
        self._last[""] = self._last[lane] = time.monotonic()

    def hold(self, seconds: float) -> None:
        """Let no request leave for a while."""
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    def _earliest(self, lane: str) -> float:
        paced = [name for name in ("", lane) if name in self.rates and name in self._last]
        return max([self._held_until, *(self._last[name] + _MARGIN / self.rates[name] for name in paced)])
