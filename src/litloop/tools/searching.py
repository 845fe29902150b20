"""Tools that find works. Each query counts against the run's searches."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from litloop.library.hits import SearchResult
from litloop.project.study import Claim
from litloop.tools.presenting import Presenter
from litloop.tools.tool import Call, Many, Reply, tool
from litloop.workflows.claims import find_claim, note_challenges
from litloop.workflows.recall import recall
from litloop.workflows.workflow import Workflow

_LATEST = "latest"
ClaimName = Annotated[
    str,
    BeforeValidator(lambda value: (_LATEST if value else "") if isinstance(value, bool) else value),
    Field(description="Id of a recorded claim that these new queries try to refute."),
]


@tool("search")
async def search(
    call: Call[Workflow],
    queries: Annotated[Many[str], Field(min_length=1, max_length=8)],
    against: ClaimName = "",
    count: Annotated[int, Field(ge=1, le=50, description="Works a query.")] = 6,
    from_year: int | None = None,
    to_year: int | None = None,
    raw: Annotated[bool, Field(description="Pass Scopus syntax through untouched.")] = False,
) -> Reply:
    """Search the literature; returns citekeys and passages that you can quote. A query is keywords, with
    optional "exact phrases", AND, OR, NOT and brackets. Send several angles at once; a work that
    several find is described once. A `weak_match` shares words with the query, and perhaps no more."""
    workflow = call.workflow
    claim = _claim(workflow, against)
    options = (count, from_year, to_year, raw)
    # What was asked before comes from the ledger, so neither a resume nor a forgetful model pays twice.
    results: dict[str, SearchResult] = {
        done.query: recall(workflow.project, done)
        for done in workflow.project.ledger.searches.of(workflow.id)
        if done.kind == "search"
        and done.query in queries
        and (done.count, done.from_year, done.to_year, done.raw) == options
        and done.sources
        and all(outcome.answered for outcome in done.sources.values())
    }
    if new := [query for query in dict.fromkeys(queries) if query not in results]:
        with workflow.meter.searching(len(new)):
            found = await (await workflow.discovery()).search(
                new,
                count=count,
                from_year=from_year,
                to_year=to_year,
                raw=raw,
                against=claim.id if claim else None,
            )
        results |= zip(new, found, strict=True)
    presenter = Presenter(workflow.project)
    reply: Reply = {"results": [presenter.result(results[query]) for query in dict.fromkeys(queries)]}
    if claim:
        reply["claim"] = _standing(note_challenges(workflow, claim))
    return reply | {"searches_left": workflow.meter.searches_left}


def _claim(workflow: Workflow, name: str) -> Claim | None:
    if name == _LATEST and (claims := workflow.project.study().claims_of(workflow.id)):
        return claims[-1]
    return find_claim(workflow, name) if name else None


def _standing(claim: Claim) -> str:
    if claim.verified:
        return (
            f"{claim.id} now counts as verified, which says only that it was put to the test. "
            "If these results speak for or against it, update or withdraw it with record_claim."
        )
    hint = "" if claim.challenges else " A query counts only if it is new to this run and a source answered."
    return f"{claim.id} still lacks {' and '.join(claim.missing)}.{hint}"


@tool("search")
async def trace(
    call: Call[Workflow],
    citekey: str,
    direction: Literal["cited_by", "references"],
    from_year: int | None = None,
    count: Annotated[int, Field(ge=1, le=50)] = 15,
) -> Reply:
    """List the works that cite a work (cited_by), or the works that it cites (references)."""
    workflow = call.workflow
    with workflow.meter.searching(1):
        result = await (await workflow.discovery()).trace(
            citekey, direction, from_year=from_year, limit=count
        )
    return Presenter(workflow.project).result(result)


@tool("search")
async def lookup(call: Call[Workflow], reference: str) -> Reply:
    """Find one work by its DOI, arXiv id, URL or exact title, and get its citekey."""
    return Presenter(call.workflow.project).result(await (await call.workflow.discovery()).lookup(reference))


@tool("search")
async def fetch(
    call: Call[Workflow], citekeys: Annotated[Many[str], Field(min_length=1, max_length=10)]
) -> Reply:
    """Get the full texts of works, where they are open access, so that you can read and quote them."""
    fetched = await (await call.workflow.discovery()).fetch(citekeys)
    return {"works": [{"citekey": f.citekey, "outcome": f.outcome, "detail": f.detail} for f in fetched]}
