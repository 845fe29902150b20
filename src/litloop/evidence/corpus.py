"""The works and texts that a text is checked against."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from litloop.evidence.findings import Sentence
from litloop.project.ledger.quotes import Quote
from litloop.project.project import Project
from litloop.works.record import Work
from litloop.works.text import Text


@dataclass(frozen=True)
class Source:
    """A cited work, with all that can be held against a sentence."""

    work: Work
    texts: Sequence[Text] = ()
    quotes: Sequence[Quote] = ()
    """Recorded for claims."""
    replaced: Sequence[Text] = ()
    """What its files said before they were replaced."""
    excerpts_only: bool = field(default=False, kw_only=True)
    """So the absence of something from `texts` proves nothing."""

    @classmethod
    def from_record(cls, work: Work) -> "Source":
        return cls(work, [Text(pages=(work.abstract,), extent="abstract")] if work.abstract else [])


class Corpus(Protocol):
    def source(self, key: str) -> Source | None: ...

    def recorded(self, sentence: str) -> Sentence | None:
        """An earlier check's result for this very sentence, where the corpus has one."""


class LedgerCorpus:
    """The project's works. `extra` are those of a bibliography, for keys that the ledger lacks."""

    def __init__(self, project: Project, extra: Sequence[Work] = ()) -> None:
        self._ledger = project.ledger
        self._extra = {key: work for work in extra for key in (work.citekey, *work.aliases)}

    def source(self, key: str) -> Source | None:
        ledger = self._ledger
        if work := ledger.works.get(key):
            return Source(work, ledger.texts.of(key), ledger.quotes.of(key), ledger.texts.replaced(key))
        return Source.from_record(self._extra[key]) if key in self._extra else None

    def recorded(self, sentence: str) -> None:
        return None
