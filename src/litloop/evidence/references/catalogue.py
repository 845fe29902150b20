"""Records on this machine, indexed so that a garbled entry still finds the ones it may mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from litloop.evidence.references.reference import Reference
from litloop.works.people import family_key
from litloop.works.record import Work
from litloop.works.titles import read_title

_NEAREST = 5


class Catalogue:
    def __init__(self, works: Sequence[Work]) -> None:
        self._works = works
        self._titles = [read_title(work.title).key for work in works]
        self._by_handle: dict[str, list[int]] = defaultdict(list)
        for index, work in enumerate(works):
            for handle in _handles(work):
                self._by_handle[handle].append(index)

    def near(self, reference: Reference) -> list[Work]:
        """Generous on purpose: the verdict decides which of these is the work."""
        found = [index for handle in _handles(reference.work) for index in self._by_handle.get(handle, ())]
        title = read_title(reference.work.title).key
        if title and f"title:{title}" not in self._by_handle:
            similar = process.extract(title, self._titles, scorer=fuzz.ratio, limit=_NEAREST, score_cutoff=70)
            found += [index for _, _, index in similar]
            if typed := read_title(reference.typed).key:
                found += [index for index, key in enumerate(self._titles) if len(key) > 11 and key in typed]
        return [self._works[index] for index in dict.fromkeys(found)]


def _handles(work: Work) -> Iterator[str]:
    yield from (f"{name}:{value}" for name in ("doi", "arxiv", "pmid") if (value := getattr(work, name)))
    title = read_title(work.title)
    if title.key:
        yield f"title:{title.key}"
    if work.authors:
        family = family_key(work.authors[0])
        yield f"{family}:{work.year}"
        yield from (f"{family}:{part}" for part in title.parts[:1])
