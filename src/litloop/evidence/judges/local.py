"""An entailment model on this machine as judge."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from litloop.errors import LitloopError
from litloop.evidence.judge import Case, Support, Verdict
from litloop.evidence.judges.entailment import Chances, Entailment
from litloop.evidence.judges.reporting import what_is_reported
from litloop.evidence.judges.weights import download, on_disk
from litloop.library.passages import keyword_scores, sentences_of, term_counts
from litloop.library.terms import keywords
from litloop.works.script import count_cjk

log = logging.getLogger(__name__)

_SENTENCES = 3
_ENGLISH_ENOUGH = 0.4
"""English may be this much less likely than the likeliest language: `p53 binds MDM2` could be Dutch."""
_ENGLISH_ONLY = Verdict("unknown", "The local judge reads only English.")


@dataclass(frozen=True)
class Thresholds:
    """As `python -m benchmarks.judge --calibrate` gives them for the default model."""

    supported: float = 0.6
    contradicted: float = 0.6

    def support(self, chances: Chances) -> Support:
        if chances.entailment >= self.supported:
            return "supported"
        if chances.contradiction >= self.contradicted:
            return "contradicted"
        return "unsupported" if chances.neutral == max(chances) else "unknown"


class LocalJudge:
    def __init__(self, model: str, *, asked_for: bool, thresholds: Thresholds | None = None) -> None:
        """The model is fetched when first needed. If it cannot be had, only a judge `asked_for` raises."""
        self.name = f"local:{Path(model).name}"
        self._model = model
        self._asked_for = asked_for
        self._thresholds = thresholds or Thresholds()
        self._failed = False

    async def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        # A case at a time, so that Ctrl-C need not wait for the rest.
        return [await asyncio.to_thread(self._try, case) for case in cases]

    def _try(self, case: Case) -> Verdict:
        if not self._failed:
            try:
                return self._decide(case)
            except LitloopError as error:
                if self._asked_for:
                    raise
                log.warning("Support is not judged. %s", error)
                self._failed = True
        return Verdict("unknown", "The local judge's model could not be had.", lasting=False)

    @cached_property
    def _entailment(self) -> Entailment:
        return Entailment(on_disk(self._model) or download(self._model))

    def _decide(self, case: Case) -> Verdict:
        if count_cjk(case.sentence) or not _is_english(case.sentence):
            return _ENGLISH_ONLY
        readable = [passage for passage in case.passages if _is_english(passage)]
        if not readable:
            return _ENGLISH_ONLY
        claim = what_is_reported(case.sentence)
        sentences = list(dict.fromkeys(s for passage in readable for s in sentences_of(passage)))
        scores = dict(zip(sentences, keyword_scores(claim, sentences), strict=True))
        closest = sorted(sentences, key=lambda sentence: -scores[sentence])[:_SENTENCES]
        for count in range(len(closest), 0, -1):
            premise = " ".join(sentence for sentence in sentences if sentence in closest[:count])
            if chances := self._entailment.chances(premise, claim):
                break
        else:
            return Verdict("unknown", "The sentence or its passage is too long for the local judge.")
        support = self._thresholds.support(chances)
        if support == "unsupported" and len(readable) < len(case.passages):
            return _ENGLISH_ONLY
        if support == "contradicted" and not _same_subject(claim, premise):
            support = "unknown"
        reason = "The local judge is not sure enough." if support == "unknown" else ""
        return Verdict(support, reason, next(n for n, text in enumerate(case.passages) if closest[0] in text))


def _same_subject(claim: str, premise: str) -> bool:
    """Entailment models are taught that both texts tell of one thing, and take two things for a conflict."""
    wanted = keywords(claim)
    return 2 * sum(term in term_counts(premise) for term in wanted) >= len(wanted)


def _is_english(text: str) -> bool:
    chances: dict[str, float] = dict(_languages().rank(text.encode(errors="replace")))
    return any(map(str.isalpha, text)) and chances["en"] >= _ENGLISH_ENOUGH * max(chances.values())


@cache
def _languages() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
