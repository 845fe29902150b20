"""Which of the passages that the check saw a reader is shown."""

import re
from collections.abc import Sequence

from litloop.evidence.findings import Evidence, Sentence
from litloop.library.passages import keyword_scores, sentences_of, term_counts
from litloop.library.terms import keywords
from litloop.report.source import plain_words
from litloop.works.record import Work

_MOST = 3
_ADDED_SHARE = 0.15
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def best_evidence(sentence: Sentence, work: Work | None) -> list[Evidence]:
    """All that the sentence quotes of the work, or else the closest passage; then what those leave open."""
    keys = (work.citekey, *work.aliases) if work else ()
    own = [item for item in sentence.evidence if item.citekey in keys]
    said = plain_words(sentence.text, {})
    shown = [item for item in own if item.role == "quote"] or own[:1]
    shown = [_narrowed(item, said) for item in shown]
    for item in (_narrowed(item, said) for item in own):
        if len(shown) < _MOST and _adds_to(shown, item, said):
            shown.append(item)
    return shown


def _adds_to(shown: Sequence[Evidence], item: Evidence, said: str) -> bool:
    """The passage with a sentence's number may tell of the sample, and another of the finding."""
    seen = " ".join(other.text for other in shown)
    if (_numbers(said) - _numbers(seen)) & _numbers(item.text):
        return True
    words = set(keywords(said))
    new = words.difference(term_counts(seen)).intersection(term_counts(item.text))
    return len(new) >= max(2, _ADDED_SHARE * len(words))


def _narrowed(item: Evidence, said: str) -> Evidence:
    """To the sentences that matter. The rest of the passage stays as their context."""
    if item.role != "passage":
        return item
    sentences = sentences_of(item.text)
    scores = keyword_scores(said, sentences)
    if not any(scores):
        return item
    kept = [
        text
        for text, score in zip(sentences, scores, strict=True)
        if score >= max(scores) / 2 or _numbers(text) & _numbers(said)
    ]
    start, end = item.text.index(kept[0]), item.text.rindex(kept[-1]) + len(kept[-1])
    before, after = item.before + item.text[:start], item.text[end:] + item.after
    return item.model_copy(update={"before": before, "text": item.text[start:end], "after": after})


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))
