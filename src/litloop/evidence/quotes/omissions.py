"""Whether what a quotation leaves out or puts in changes what the source says."""

import re

from litloop.evidence.numbers.numerals import numerals

NEGATION = re.compile(
    r"\b(?:no|not(?! only)|never|none|neither|nor|non|cannot|without|nothing|nobody"
    r"|hardly|scarcely|rarely|seldom|unable|unlikely|fail(?:s|ed)? to|lack(?:s|ed|ing)?)\b"
    r"|n['’]t\b|不(?![同仅断少过])|未(?!来)|没|无(?!论)|并非",
    re.IGNORECASE,
)
_DIRECTION = re.compile(
    r"\b(?:increas|decreas|reduc|rais|ris[ei]|rose|f[ae]ll|high|low|more|less|few|better|wors"
    r"|improv|impair|positiv|negativ|great|larg|small)|增|减|升|降|高|低",
    re.IGNORECASE,
)
_NEGATED_START = re.compile(
    r"(?:\b(?:no|not|never|neither|nor|cannot|without)\s+|\bnon-\s*|n['’]t\s+|[不未无非没]|没有)$",
    re.IGNORECASE,
)
_NEGATED_END = re.compile(r"\s+not\b(?! only)")
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\bFig)(?<!\bvs)[.!?][\"”)]?\s+(?=[A-Z])|[。！？]")
_BESIDE = 4
"""Brackets at either end are taken to replace this many characters more than they hold."""


def starts_fairly(text: str, start: int, inserted: str, negated: bool) -> bool:
    """Whether a quotation may begin here, after the bracketed words `inserted`."""
    cuts_a_negation = bool(_NEGATED_START.search(text[max(start - 12, 0) : start]))
    before = _SENTENCE_END.split(text[max(start - len(inserted) - _BESIDE, 0) : start + 1])[-1][:-1]
    return _is_fair_edge(before, inserted, cuts_a_negation, negated)


def ends_fairly(text: str, end: int, appended: str, negated: bool) -> bool:
    after = _SENTENCE_END.split(text[end : end + len(appended) + _BESIDE])[0]
    return _is_fair_edge(after, appended, bool(_NEGATED_END.match(text, end)), negated)


def _is_fair_edge(beside: str, inserted: str, cuts_a_negation: bool, negated: bool) -> bool:
    if NEGATION.search(inserted):
        return cuts_a_negation
    return (negated or not cuts_a_negation) and not _rewrites(beside, inserted)


def is_fair(omitted: str, inserted: str) -> bool:
    """Whether `omitted` may give way to an ellipsis, or to the bracketed words `inserted`."""
    sentences = _SENTENCE_END.split(omitted)
    if bool(NEGATION.search(f"{sentences[0]} | {sentences[-1]}")) != bool(NEGATION.search(inserted)):
        return False
    if not inserted:
        # Neither half of a number, nor its sign.
        return not re.match(r"[.,]\d", omitted) and not re.search(r"(?:\d[.,]|\s[-−]|[<>≤≥]\s*)$", omitted)
    replaces_brackets = re.search(r"\[[^\]]*[^\W\d][^\]]*\]", omitted)
    return not (replaces_brackets or _rewrites(omitted, inserted))


def _rewrites(omitted: str, inserted: str) -> bool:
    """Whether bracketed words put another number or direction in the place of the source's."""
    was, now = _facts(omitted), _facts(inserted)
    return any(before and not after <= before for before, after in zip(was, now, strict=True))


def _facts(words: str) -> tuple[set[str], ...]:
    return {str(numeral.figure) for numeral in numerals(words)}, set(_DIRECTION.findall(words.lower()))


def is_splice(omitted: str) -> bool:
    """Whether the omission makes one sentence out of pieces of two, or drops a negated sentence."""
    sentences = _SENTENCE_END.split(omitted + "A")
    if len(sentences) == 1:
        return False
    return bool(re.search(r"\w", sentences[-1][:-1]) or NEGATION.search(omitted))
