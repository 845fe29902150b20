"""Running the check over a document, with the entries of its bibliography as the cited works."""

from collections.abc import Mapping
from dataclasses import replace

from litloop.evidence.audit.documents import Document
from litloop.evidence.audit.papers import has_full_text
from litloop.evidence.bundle import BundleCorpus
from litloop.evidence.check import check_text
from litloop.evidence.corpus import Source
from litloop.evidence.findings import Findings, Sentence
from litloop.evidence.judge import Judge
from litloop.evidence.references.reference import Checked, Reference

_NEED_NO_TEXT = ("unknown_citekey", "retracted")
_EDITED = "It is new or was changed since the report was checked, so no recorded verdict applies to it."


class _CitedWorks:
    def __init__(
        self, document: Document, verdicts: Mapping[Reference, Checked], sources: Mapping[Reference, Source]
    ) -> None:
        self._entries = document.entries
        self._verdicts = verdicts
        self._sources = sources
        self._bundle = BundleCorpus(document.bundle) if document.bundle else None

    def source(self, key: str) -> Source | None:
        if (reference := self._entries.get(key)) is None:
            return None
        source = self._sources.get(reference) or Source(reference.work)
        excerpts = self._bundle.source(key) if self._bundle else None
        if excerpts and not _covers(source, excerpts):
            source = excerpts
        verdict = self._verdicts[reference]
        work = (verdict.record.work if verdict.record else reference.work).model_copy(
            update={
                "citekey": reference.key,
                "aliases": reference.work.aliases,
                "retracted": verdict.status == "retracted" or source.work.retracted,
            }
        )
        return replace(source, work=work)

    def recorded(self, sentence: str) -> Sentence | None:
        return self._bundle.recorded(sentence) if self._bundle else None


def _covers(source: Source, excerpts: Source) -> bool:
    """Whether the text at hand is as much as the excerpts were taken from."""
    return has_full_text(source) or (bool(source.texts) and not has_full_text(excerpts))


async def check_sentences(
    document: Document,
    verdicts: Mapping[Reference, Checked],
    sources: Mapping[Reference, Source],
    *,
    deep: bool,
    judge: Judge | None,
) -> Findings:
    """Without `deep`, only what needs no text is asked. A report's excerpts are always used."""
    bundle = document.bundle
    corpus = _CitedWorks(document, verdicts, sources)
    by_model = bool(bundle and bundle.by_model)
    findings = await check_text(document.body.text, corpus, judge=judge, by_model=by_model)
    for sentence in findings.sentences:
        if not (deep or bundle):
            sentence.problems = [problem for problem in sentence.problems if problem.code in _NEED_NO_TEXT]
        if bundle and sentence.citekeys and not sentence.recorded:
            sentence.flag("edited", _EDITED, fault=False)
    return findings
