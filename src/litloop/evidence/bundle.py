"""`evidence.json`: the excerpts and verdicts that let a report be checked where its ledger is not."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from litloop.evidence.corpus import Corpus, Source
from litloop.evidence.findings import Evidence, Findings, Sentence
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.marks import unmark
from litloop.project.files import read_document
from litloop.works.record import Work
from litloop.works.text import Text


class Bundle(BaseModel):
    version: int = 1
    works: list[Work] = []
    """The cited works, without their abstracts."""
    sentences: list[Sentence] = []
    judge: str | None = None

    @classmethod
    def of(cls, findings: Findings, corpus: Corpus) -> "Bundle":
        works = (source.work for key in findings.citekeys if (source := corpus.source(key)))
        records = {work.citekey: work.model_copy(update={"abstract": ""}) for work in works}
        return Bundle(works=list(records.values()), sentences=findings.sentences, judge=findings.judge)

    @property
    def by_key(self) -> dict[str, Work]:
        return {key: work for work in self.works for key in (work.citekey, *work.aliases)}


class Received(Bundle):
    """As it is read beside a report, with the little that the check needs from the record of the run."""

    run: dict[str, Any] = {}
    respelled: dict[str, str] = {}

    @property
    def by_model(self) -> bool:
        return self.run.get("form") != "brief"

    def as_checked(self, report: Located) -> Located:
        """A survey's report may name works by bare keys, which were checked as citations."""
        return report.sub(".+", lambda line: self.respelled.get(unmark(line[0]), line[0]))


def bundle_beside(path: Path, *, is_report: bool) -> Received | None:
    evidence = path.with_name("evidence.json")
    belongs = is_report or path.name == "report.md"
    return read_document(evidence, Received) if belongs and evidence.is_file() else None


class BundleCorpus:
    def __init__(self, bundle: Bundle) -> None:
        self._works = bundle.by_key
        self._sentences = {" ".join(sentence.text.split()): sentence for sentence in bundle.sentences}
        self._evidence = [item for sentence in bundle.sentences for item in sentence.evidence]

    def source(self, key: str) -> Source | None:
        if (work := self._works.get(key)) is None:
            return None
        excerpts = dict.fromkeys(_excerpt(item) for item in self._evidence if item.citekey == work.citekey)
        return Source(work, list(excerpts), excerpts_only=True)

    def recorded(self, sentence: str) -> Sentence | None:
        return self._sentences.get(" ".join(sentence.split()))


def _excerpt(item: Evidence) -> Text:
    earlier_pages = ("",) * min((item.page or 1) - 1, 10_000)
    return Text(
        pages=(*earlier_pages, item.before + item.text + item.after),
        paged=bool(item.page),
        extent=item.extent,
    )
