"""Tools that read what is already on this machine."""

import textwrap
from typing import Annotated

from pydantic import Field

from litloop.errors import InputError
from litloop.tools.presenting import describe, show_passage
from litloop.tools.tool import Call, Reply, tool
from litloop.workflows.prompts import skill
from litloop.workflows.recall import passages_about
from litloop.workflows.workflow import Workflow

_PART_LENGTH = 8_000
_PASSAGES = 5


def part_of(text: str, number: int) -> Reply:
    """One part of a text that has no pages and may be too long for one reply."""
    parts = textwrap.wrap(
        text, _PART_LENGTH, replace_whitespace=False, expand_tabs=False, break_on_hyphens=False
    )
    parts = parts or [""]
    if number > len(parts):
        raise InputError(f"There is no part {number}; the last is {len(parts)}.")
    return {"part": number, "parts": len(parts), "text": parts[number - 1]}


@tool("read")
async def read(
    call: Call[Workflow],
    citekey: str,
    query: Annotated[str, Field(description="Get the passages about this.")] = "",
    page: Annotated[int, Field(ge=1, description="Or get this whole page or part.")] = 1,
) -> Reply:
    """Read in a work whose citekey you have. It costs no search."""
    project = call.workflow.project
    work = project.ledger.works.require(citekey.strip("[]@ "))
    texts = project.ledger.texts.of(work.citekey)
    reply: Reply = {"work": describe(project, work)}
    if not texts:
        return reply | {"note": "Neither its text nor its abstract is stored, so it cannot be quoted."}
    if query:
        return reply | {
            "passages": [show_passage(p) for p in passages_about(project, work.citekey, query, _PASSAGES)]
        }
    pages = texts[0].pages
    if not texts[0].paged:
        return reply | part_of("\n\n".join(pages), page)
    if page > len(pages):
        raise InputError(f"{work.citekey} has {len(pages)} pages.")
    text = " ".join(pages[page - 1].split()) or "(Only references or figures.)"
    return reply | {"page": page, "pages": len(pages), "text": text}


@tool("read")
async def load_skill(call: Call[Workflow], name: str) -> Reply:
    """Load a method by name, such as scopus-search for writing Scopus queries."""
    return {"skill": skill(name)}
