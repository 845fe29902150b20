"""Works and passages as a model gets them: parsed fields only, and no word twice."""

from typing import Any

from litloop.library.hits import Hit, SearchResult
from litloop.project.project import Project
from litloop.works.record import Work
from litloop.works.text import Passage

_HITS_WITH_TWO_PASSAGES = 2
_HITS_WITH_A_PASSAGE = 6


def describe(project: Project, work: Work) -> dict[str, Any]:
    extent = "abstract only" if work.abstract else "no text"
    fields = {
        "citekey": work.citekey,
        "title": work.title,
        "by": work.byline,
        "year": work.year,
        "venue": work.venue,
        "cited_by": work.cited_by_count,
        "retracted": work.retracted,
        "stored": "full text" if project.ledger.texts.has_full_text(work.citekey) else extent,
    }
    return {name: value for name, value in fields.items() if value}


def show_passage(passage: Passage) -> dict[str, Any]:
    text = {"text": " ".join(passage.text.split())}
    return {"page": passage.page} | text if passage.page else text


class Presenter:
    """Presents the results of one tool call."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._works: set[str] = set()
        self._passages: set[Passage] = set()

    def result(self, result: SearchResult) -> dict[str, Any]:
        shown: dict[str, Any] = {
            "query": result.query,
            "works": [self._hit(hit, rank) for rank, hit in enumerate(result.hits)],
        }
        failures = {name: f"{o.status}: {o.detail}" for name, o in result.sources.items() if not o.answered}
        notes = [*result.notes, *(o.detail for o in result.sources.values() if o.answered and o.detail)]
        extras = {"unavailable": failures, "notes": list(dict.fromkeys(notes))}
        return shown | {name: value for name, value in extras.items() if value}

    def _hit(self, hit: Hit, rank: int) -> dict[str, Any]:
        key = hit.work.citekey
        shown: dict[str, Any] = {"citekey": key} if key in self._works else describe(self._project, hit.work)
        self._works.add(key)
        if not hit.relevant:
            shown["weak_match"] = True
        count = (rank < _HITS_WITH_A_PASSAGE and (hit.relevant or rank == 0)) + (
            rank < _HITS_WITH_TWO_PASSAGES and hit.relevant
        )
        passages = [passage for passage in hit.passages[:count] if passage not in self._passages]
        self._passages.update(passages)
        return shown | {"passages": [show_passage(passage) for passage in passages]} if passages else shown
