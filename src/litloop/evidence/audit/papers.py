"""The texts of the cited works: from the project, from linked files, or fetched where they are open."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import starmap

from litloop.errors import InputError
from litloop.evidence.corpus import LedgerCorpus, Source
from litloop.evidence.references.catalogue import Catalogue
from litloop.evidence.references.reference import Checked, Reference
from litloop.library.papers import read_paper
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.project.settings import cache_folder
from litloop.works.matching import match, match_guess
from litloop.works.record import Work
from litloop.works.text import Text

log = logging.getLogger(__name__)

_DOWNLOADS_AT_ONCE = 4


class Papers:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.sources: dict[Reference, Source] = {}
        self.misses: dict[Reference, str] = {}
        """Why an open copy could not be had."""

    @cached_property
    def _library(self) -> Catalogue:
        return Catalogue(self._project.ledger.works.all())

    async def gather(self, entries: Sequence[Checked], *, fetch: bool) -> None:
        self.sources |= {entry.reference: self._at_hand(entry) for entry in entries}
        wanted = {
            entry.reference: work
            for entry in entries
            if not has_full_text(self.sources[entry.reference]) and (work := _fetchable(entry))
        }
        if wanted and fetch:
            log.info("Looking for open copies of %d cited works.", len(wanted))
            await self._fetch(wanted)

    async def _fetch(self, wanted: Mapping[Reference, Work]) -> None:
        """Downloads are kept in the user's cache, since an audit changes nothing in the author's folder."""
        from litloop.library.fetching import fetch_text
        from litloop.sources.services import Services

        turns = asyncio.Semaphore(_DOWNLOADS_AT_ONCE)

        async def fetch(reference: Reference, work: Work) -> None:
            (stored,) = shelf.ledger.works.store([work], Origin("source", "check"))
            async with turns:
                fetched = await fetch_text(shelf, services, stored.work)
            if fetched.outcome in ("failed", "unavailable"):
                self.misses[reference] = fetched.detail
            if texts := shelf.ledger.texts.of(stored.work.citekey):
                self.sources[reference] = replace(self.sources[reference], texts=texts)

        with Project(cache_folder() / "cited-papers", self._project.settings) as shelf:
            async with Services(shelf.settings) as services:
                await asyncio.gather(*starmap(fetch, wanted.items()))

    def _at_hand(self, entry: Checked) -> Source:
        reference = entry.reference
        own = self._in_project(entry)
        source = (own and LedgerCorpus(self._project).source(own.citekey)) or Source(reference.work)
        texts = [*(() if has_full_text(source) else self._linked(reference)), *source.texts]
        if not any(text.extent == "abstract" for text in texts):
            described = entry.record.work if entry.record and entry.record.work.abstract else reference.work
            texts += Source.from_record(described).texts
        return replace(source, texts=texts)

    def _in_project(self, entry: Checked) -> Work | None:
        """A key alone proves nothing: `1` or `li2020` may be another work in the project."""
        meant = [entry.reference.work, *([entry.record.work] if entry.record else [])]
        keyed = self._project.ledger.works.get(entry.reference.key)
        if keyed and keyed.title == meant[0].title:
            return keyed
        found = [
            own
            for work in meant
            for own in self._library.near(replace(entry.reference, work=work))
            if match(work, own) or match_guess(own, work)
        ]
        return max(found, key=lambda own: self._project.ledger.texts.has_full_text(own.citekey), default=None)

    def _linked(self, reference: Reference) -> list[Text]:
        texts = []
        for path in reference.files:
            try:
                texts.append(read_paper(path).text)
            except InputError as error:
                log.warning("%s", error)
        return texts


def has_full_text(source: Source) -> bool:
    return any(text.extent == "full_text" for text in source.texts)


def _fetchable(entry: Checked) -> Work | None:
    """Only a work that a record confirms: the DOI of an invented entry leads to some other paper."""
    return entry.record.work.model_copy(update={"citekey": "", "aliases": ()}) if entry.record else None
