"""The process that the plugin starts."""

import asyncio
import os
import sys
from contextlib import AsyncExitStack, suppress

from litloop.hosts.dsh.bridge import Bridge
from litloop.hosts.dsh.wire import Wire
from litloop.hosts.heartbeat import beat


async def _keep_beating() -> None:
    while True:
        beat("dsh")
        await asyncio.sleep(60)


async def _serve() -> None:
    # The wire gets the real stdout, so that no library's print can break it.
    outgoing = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    wire = Wire(os.fdopen(os.dup(sys.stdin.fileno()), "rb"), outgoing)
    async with AsyncExitStack() as resources:
        resources.callback(asyncio.create_task(_keep_beating()).cancel)
        await wire.serve(Bridge(wire, resources).answer)


with suppress(KeyboardInterrupt):
    asyncio.run(_serve())
