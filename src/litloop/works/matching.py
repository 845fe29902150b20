"""The one record matcher: are two records the same work?"""

import re

from litloop.works.names import same_person
from litloop.works.record import Work
from litloop.works.script import fold

_IDENTIFIERS = ("doi", "arxiv", "pmid", "pmcid", "openalex", "scopus")


def blocks(work: Work) -> set[str]:
    """Look-up keys, of which two records of one work share at least one."""
    keys = {f"{name}:{value}" for name in _IDENTIFIERS if (value := getattr(work, name))}
    return keys | ({f"title:{_title(work)}"} if work.title else set())


def match(a: Work, b: Work) -> str | None:
    """Why the two records are one work, or None when they are not."""
    if a.title and b.title and _title(a) != _title(b):
        return None
    if a.authors and b.authors and not same_person(a.authors[0], b.authors[0]):
        return None
    if a.doi and b.doi:
        return "same DOI" if a.doi == b.doi else None
    if a.year and b.year and abs(a.year - b.year) > 1:
        return None
    return "same title" if blocks(a) & blocks(b) else None


def _title(work: Work) -> str:
    return re.sub(r"\W", "", fold(work.title))
