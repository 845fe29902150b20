"""Which of a report's works cite one another, as far as the ledger knows."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from litloop.library.lookups import in_ledger
from litloop.project.project import Project
from litloop.works.record import Work
from litloop.works.script import count_cjk, fold

_SHORTEST_TITLE = 24
_LONGEST_BYLINE = 400


class Link(BaseModel):
    citing: str
    cited: str
    basis: Literal["trace", "doi", "title"]
    """A logged trace, or what was found in the citing work's reference list."""


def find_links(project: Project, works: Sequence[Work]) -> list[Link]:
    links: dict[tuple[str, str], Link] = {}
    for link in (*_traced(project, works), *_listed(project, works)):
        if link.citing != link.cited:
            links.setdefault((link.citing, link.cited), link)
    return list(links.values())


def _traced(project: Project, works: Sequence[Work]) -> Iterator[Link]:
    keys = {work.citekey for work in works}
    for search in project.ledger.searches.of():
        ends = [key for key in search.citekeys if key in keys]
        traced = (
            in_ledger(project, search.query) if ends and search.kind in ("cited_by", "references") else None
        )
        if traced and traced.citekey in keys:
            for key in ends:
                pair = (key, traced.citekey) if search.kind == "cited_by" else (traced.citekey, key)
                yield Link(citing=pair[0], cited=pair[1], basis="trace")


def _listed(project: Project, works: Sequence[Work]) -> Iterator[Link]:
    for citing in works:
        references = "\n".join(text.references for text in project.ledger.texts.of(citing.citekey)).lower()
        letters = _letters(references)
        for cited in works if letters else ():
            if cited.doi and _has_doi(references, cited.doi):
                yield Link(citing=citing.citekey, cited=cited.citekey, basis="doi")
            elif _has_title(letters, cited):
                yield Link(citing=citing.citekey, cited=cited.citekey, basis="title")


def _has_doi(references: str, doi: str) -> bool:
    """Across line breaks, but not as the start of a longer DOI."""
    if doi not in "".join(references.split()):
        return False
    return bool(re.search(r"\s*".join(map(re.escape, doi)) + r"(?![-./]?\w)", references))


def _has_title(letters: str, work: Work) -> bool:
    """A title can be part of a longer one, so the first author has to stand before it."""
    title = _letters(work.title)
    if not work.authors or len(title) + 2 * count_cjk(title) < _SHORTEST_TITLE:
        return False
    at = letters.find(title)
    return at >= 0 and _letters(work.authors[0].family) in letters[max(at - _LONGEST_BYLINE, 0) : at]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))
