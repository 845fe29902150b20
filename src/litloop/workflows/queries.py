"""When a query counts as the same query, and as one that really ran."""

import re
from collections.abc import Iterable

from litloop.project.ledger.searches import Search
from litloop.works.script import fold


def gist(query: str) -> frozenset[str]:
    """The query's words. Another order, case or punctuation does not make a new query."""
    return frozenset(re.findall(r"\w+", fold(query)))


def first_runs(searches: Iterable[Search]) -> list[Search]:
    """Of each query that some source answered, the first time that it did."""
    first: dict[frozenset[str], Search] = {}
    for search in searches:
        if search.ran and gist(search.query) and search.kind in ("search", "web"):
            first.setdefault(gist(search.query), search)
    return list(first.values())


def has_run(query: str, searches: Iterable[Search]) -> bool:
    return any(gist(search.query) == gist(query) for search in first_runs(searches))
