"""Whether what a quotation leaves out or puts in changes what the source says."""

import re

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


def follows_negation(text: str, start: int) -> bool:
    return bool(_NEGATED_START.search(text[max(start - 12, 0) : start]))


def precedes_negation(text: str, end: int) -> bool:
    return bool(_NEGATED_END.match(text, end))


def is_fair(omitted: str, inserted: str) -> bool:
    """Whether `omitted` may give way to an ellipsis, or to the bracketed words `inserted`."""
    sentences = _SENTENCE_END.split(omitted)
    if bool(NEGATION.search(f"{sentences[0]} | {sentences[-1]}")) != bool(NEGATION.search(inserted)):
        return False
    if not inserted:
        # Neither half of a number, nor its sign.
        return not re.match(r"[.,]\d", omitted) and not re.search(r"(?:\d[.,]|\s[-−]|[<>≤≥]\s*)$", omitted)
    replaces_brackets = re.search(r"\[[^\]]*[^\W\d][^\]]*\]", omitted)
    replaces_digits = re.search(r"\d", inserted) and re.search(r"\d", omitted)
    was, now = ({word.lower() for word in _DIRECTION.findall(words)} for words in (omitted, inserted))
    return not (replaces_brackets or replaces_digits or (was and not now <= was))


def is_splice(omitted: str) -> bool:
    """Whether the omission makes one sentence out of pieces of two, or drops a negated sentence."""
    sentences = _SENTENCE_END.split(omitted + "A")
    if len(sentences) == 1:
        return False
    return bool(re.search(r"\w", sentences[-1][:-1]) or NEGATION.search(omitted))
