"""Matching a quotation: its letters must be the source's, and so must whatever else carries meaning."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from litloop.evidence.quotes import gaps, omissions
from litloop.evidence.quotes.skeleton import Skeleton, letters, pages_of
from litloop.project.ledger.quotes import Quote
from litloop.works.text import Text

LONGEST_OMISSION = 600
"""In letters, about a paragraph."""
_LONGEST_REPLACED = 60
_MOST_TRIES = 2_000

_BREAK = re.compile(
    r"[\[(]?\s{0,99}(?:…+|⋯+|\.(?:\s?\.){2,})\s*[\])]?|[\[［](?P<inserted>(?![\d\s,–-]+\])[^\[\]]*)[\]］]"
)
_CHANGED_CASE = re.compile(r"(?<!\w)\[(\w)\](?=\w)")
_CLOSING = re.compile(r"""\s?%|[%‰)\]）.!?。！？"”’]*""")
_OPENING = re.compile(r"""(?:[<>≤≥]\s?|[-−+~$€£(\[（“"‘]*|(?<!\S)\.)\Z""")


@dataclass(frozen=True)
class Located:
    quote: Quote
    """The source's own words, from the first quoted word to the last, omissions included."""
    last_page: int | None
    spliced: bool = False
    """An ellipsis joins pieces of different sentences."""


@dataclass(frozen=True)
class _Part:
    words: Skeleton
    inserted: str
    """The bracketed words before this part; empty after an ellipsis."""
    appended: str
    """The bracketed words after the last part."""
    open_end: bool
    """Brackets change the ending of its last word, as in `increase[s]`."""


def locate(quote: str, citekey: str, texts: Sequence[Text]) -> Quote | None:
    """The first place where the quotation stands. One that splices sentences together does not stand."""
    return next((place.quote for place in find(quote, citekey, texts) if not place.spliced), None)


def find(quote: str, citekey: str, texts: Sequence[Text], *, negated: bool = False) -> Iterator[Located]:
    """Every place. `negated` says that the writer supplies a negation that the quotation cuts off."""
    ways = [parts for parts in (_literal(quote), _edited(quote)) if parts]
    for text in texts:
        pages = pages_of(text)
        seen = set()
        for reading in pages.readings():
            for parts in ways:
                for start, end, spliced in _Search(reading, parts, negated).matches():
                    if start in seen:
                        continue
                    seen.add(start)
                    page, last_page = (text.page_number(pages.index_at(at)) for at in (start, end - 1))
                    words = _with_punctuation(pages.text, start, end)
                    found = Quote(
                        citekey=citekey, text=words, page=page, extent=text.extent, text_digest=text.digest
                    )
                    yield Located(found, last_page, spliced)


def _literal(quote: str) -> list[_Part]:
    return [_Part(Skeleton(quote), "", "", False)] if letters(quote) else []


def _edited(quote: str) -> list[_Part]:
    """The parts between ellipses and brackets; none if it has neither."""
    quote = _CHANGED_CASE.sub(r"\1", quote)
    parts: list[_Part] = []
    position, inserted = 0, ""
    for cut in [*_BREAK.finditer(quote), None]:
        words = quote[position : cut.start() if cut else None]
        if letters(words):
            open_end = bool(cut and cut["inserted"] is not None and words[-1].isalpha())
            parts.append(_Part(Skeleton(words), inserted, "", open_end))
            inserted = ""
        if cut:
            position, inserted = cut.end(), f"{inserted} {cut['inserted'] or ''}".strip()
    return [*parts[:-1], replace(parts[-1], appended=inserted)] if position and parts else []


class _Search:
    def __init__(self, source: Skeleton, parts: list[_Part], negated: bool) -> None:
        self._source = source
        self._parts = parts
        self._negated = negated
        self._dead_ends: set[tuple[int, int]] = set()

    def matches(self) -> Iterator[tuple[int, int, bool]]:
        """The start and end of each match, and whether it is spliced."""
        source, inserted = self._source, self._parts[0].inserted
        if not all(part.words.letters in source.letters for part in self._parts):
            return
        for at in islice(source.occurrences(self._parts[0].words.letters), _MOST_TRIES):
            span = self._span(self._parts[0], at)
            if not span or not omissions.starts_fairly(source.text, span[0], inserted, self._negated):
                continue
            if rest := self._rest(1, at + len(self._parts[0].words.letters), span[1]):
                yield span[0], *rest

    def _rest(self, index: int, letter: int, end: int) -> tuple[int, bool] | None:
        """Match the parts from `index` on, after the given letter and offset."""
        if index == len(self._parts):
            is_fair = omissions.ends_fairly(self._source.text, end, self._parts[-1].appended, self._negated)
            return (end, False) if is_fair else None
        if (index, letter) in self._dead_ends:
            return None
        part = self._parts[index]
        size = len(part.words.letters)
        reach = _LONGEST_REPLACED if part.inserted else LONGEST_OMISSION
        for at in self._source.occurrences(part.words.letters, letter, letter + reach + size):
            span = self._span(part, at)
            omitted = self._source.text[end : span[0]] if span else ""
            if (
                span
                and omissions.is_fair(omitted, part.inserted)
                and (rest := self._rest(index + 1, at + size, span[1]))
            ):
                return rest[0], rest[1] or omissions.is_splice(omitted)
        self._dead_ends.add((index, letter))
        return None

    def _span(self, part: _Part, at: int) -> tuple[int, int] | None:
        quote, text = part.words.text, self._source.text
        size = len(part.words.letters)
        ours, theirs = part.words.offsets(0, size), self._source.offsets(at, size)
        start, end = theirs[0], theirs[-1] + 1
        stands = (
            gaps.starts_alike(quote, ours[0], text, start)
            and (part.open_end or gaps.ends_alike(quote, ours[-1] + 1, text, end))
            and gaps.agree(quote, ours, text, theirs)
        )
        return (start, end) if stands else None


def _with_punctuation(text: str, start: int, end: int) -> str:
    opening, closing = _OPENING.search(text[max(start - 3, 0) : start]), _CLOSING.match(text, end)
    words = (opening[0] if opening else "") + text[start : closing.end() if closing else end]
    return " ".join(words.split())
