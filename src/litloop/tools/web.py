"""Tools for the open web. A page is a lead, never a citable work."""

from typing import Annotated

from pydantic import Field

from litloop.tools.reading import part_of
from litloop.tools.tool import Call, Reply, tool
from litloop.workflows.workflow import Workflow


@tool("web")
async def web_search(call: Call[Workflow], query: str) -> Reply:
    """Search the web. Pages give leads and context; only works with a citekey can be cited."""
    with call.workflow.meter.searching(1):
        found = await (await call.workflow.discovery()).web_search(query)
    if not found.outcome.answered:
        return {"unavailable": f"{found.outcome.status}: {found.outcome.detail}"}
    return {"results": [{"title": r.title, "url": r.url, "snippet": r.snippet} for r in found.results]}


@tool("web")
async def read_page(call: Call[Workflow], url: str, part: Annotated[int, Field(ge=1)] = 1) -> Reply:
    """Read the main text of a web page."""
    page = await (await call.workflow.discovery()).read_page(url)
    return {"url": page.url, "title": page.title} | part_of(page.text, part)
