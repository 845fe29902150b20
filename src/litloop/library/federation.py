"""Asking several services one query, and bringing their answers together in the ledger."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from litloop.library.hits import Hit, SearchResult
from litloop.project.ledger.searches import Search, SourceOutcome
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.sources.dialects import loosened, shortened
from litloop.sources.query import Query
from litloop.sources.results import Found
from litloop.works.matching import match
from litloop.works.record import Work
from litloop.works.script import mostly_cjk

if TYPE_CHECKING:
    from litloop.sources.services import Services

_FUSION_OFFSET = 60


@dataclass
class Answers:
    """What the services said about one query or one traced work."""

    works: dict[str, list[Work]] = field(default_factory=dict)
    outcomes: dict[str, SourceOutcome] = field(default_factory=dict)
    completions: list[Work] = field(default_factory=list)
    """OpenAlex's records of works that another service described only in part."""
    notes: list[str] = field(default_factory=list)

    def add(self, services: "Services", name: str, found: Found) -> None:
        self.works[name] = found.works
        self.outcomes[name] = found.outcome.model_copy(update={"budget": services[name].budget})

    def extend(self, name: str, works: list[Work], outcome: SourceOutcome) -> None:
        """Take one of a service's several answers. The first failure stands for them all."""
        held = self.works.setdefault(name, [])
        held += [work for work in works if work not in held]
        if name not in self.outcomes or self.outcomes[name].whole:
            self.outcomes[name] = Found(held).outcome if outcome.whole else outcome

    async def complete(self, services: "Services", works: list[Work]) -> None:
        """Fetch the authors and abstracts that these works lack."""
        thin = {work.doi: work for work in works if work.doi and (work.more_authors or not work.abstract)}
        found = (await services.openalex.by_dois(list(thin))).about(list(thin))
        # The right DOI now and then carries another paper's data.
        self.completions += [w for w in found.works if w.doi in thin and match(thin[w.doi], w)]
        if found.failure:
            self.notes.append(f"Some authors and abstracts are missing. {found.failure}")


async def ask_services(
    services: "Services", names: list[str], query: Query, count: int, *, standby: bool, loosen: bool = True
) -> Answers:
    """Search the services side by side. With `standby`, Crossref steps in when OpenAlex fails."""
    answers = Answers()
    if short := shortened(query):
        query = short
        answers.notes.append("The query is too long for the services, so they were sent its first keywords.")

    async def ask(name: str) -> Found:
        found = await services[name].search(query, count)
        if (
            loosen
            and not (found.works or found.failure)
            and services[name].needs_every_word
            and (loose := loosened(query))
        ):
            found = await services[name].search(loose, count)
            found = found.noting("Nothing held all the words, so any of them was accepted.")
        if name == "scopus":
            await answers.complete(services, found.works)
        return found

    for name, found in zip(names, await asyncio.gather(*map(ask, names)), strict=True):
        answers.add(services, name, found)
    if standby and "openalex" in names and not answers.outcomes["openalex"].answered:
        answers.add(services, "crossref", await ask("crossref"))
    if mostly_cjk(query.text):
        answers.notes.append("These services index mostly English text. Search in English as well.")
    return answers


def store_answers(project: Project, answers: Answers) -> list[list[str]]:
    """Store every record, and give the ranking of each service that found any, as citekeys."""
    store = project.ledger.works.store
    rankings = [
        [stored.work.citekey for stored in store(works, Origin("source", name))]
        for name, works in answers.works.items()
        if works
    ]
    if answers.completions:
        store(answers.completions, Origin("source", "openalex"))
    return rankings


def log_result(project: Project, scope: str, result: SearchResult, **fields: Any) -> SearchResult:
    citekeys = [hit.work.citekey for hit in result.hits]
    # Finer than `clock.now`, to tell what the ledger held when a search ended from what came later.
    at = datetime.now().astimezone()
    project.ledger.searches.log(
        Search(scope=scope, query=result.query, sources=result.sources, citekeys=citekeys, at=at, **fields)
    )
    return result


def fuse(project: Project, own: list[Hit], rankings: list[list[str]]) -> list[Hit]:
    """One hit per work, by reciprocal rank, so that what several sources put high comes first."""
    works = project.ledger.works
    scores: defaultdict[int, float] = defaultdict(float)
    for ranking in ([hit.work.citekey for hit in own], *rankings):
        for rank, work_id in enumerate(dict.fromkeys(map(works.id_of, ranking))):
            scores[work_id] += 1 / (_FUSION_OFFSET + rank)
    known = {works.id_of(hit.work.citekey): hit for hit in own}
    hits = []
    for work_id in sorted(scores, key=lambda work_id: -scores[work_id]):
        work = works.by_id(work_id)
        hits.append(replace(known.get(work_id, Hit(work)), work=work, score=scores[work_id]))
    return hits
