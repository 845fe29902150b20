"""Strict stand-ins for the scholarly services, over real HTTP on loopback. Their bodies are synthetic.

with World().installed(monkeypatch) as world:
    world.add(work)                       # known to every service that would have it
    world["crossref"].fail(503)           # an outage
    ...
    assert len(world["openalex"].requests) == 1
"""

from tests.support.services.server import Answer, StandIn
from tests.support.services.world import World

__all__ = ["Answer", "StandIn", "World"]
