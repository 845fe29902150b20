"""The source's words near a quotation: the closest passage to a failed one, the context of a found one."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz

from litloop.evidence.quotes.skeleton import Pages, letters, pages_of
from litloop.works.script import mostly_cjk
from litloop.works.text import Passage, Text

_CONTEXT = 160
_LONGEST = 1_500
_SENTENCE_END = re.compile(r"[.!?][\"”)]?\s+(?=[^a-z\d\s])|[。！？]|\n\s*\n")


def nearest(quote: str, citekey: str, texts: Sequence[Text]) -> Passage | None:
    """The sentences most like the quotation, or None when no text shares a word or so with it."""
    wanted = letters(quote)[:_LONGEST]
    seed = 2 if mostly_cjk(quote) else 5
    places = [(place, text) for text in texts if (place := _closest(wanted, seed, pages_of(text)))]
    if not places:
        return None
    (_, start, end), text = max(places, key=lambda place: place[0][0])
    pages = pages_of(text)
    words = _lead(pages.text, start) + pages.text[start:end] + _tail(pages.text, end)
    page = text.page_number(pages.index_at(start))
    return Passage(citekey=citekey, text=" ".join(words.split()), page=page, extent=text.extent)


def likeness(quote: str, passage: str) -> float:
    """How much of the quotation the passage repeats, from 0 to 1."""
    wanted, source = letters(quote), letters(passage)
    return (fuzz.partial_ratio if len(source) >= len(wanted) else fuzz.ratio)(wanted, source) / 100


def surroundings(passage: Passage, texts: Sequence[Text]) -> tuple[str, str]:
    """A little of what stands before and after a verbatim passage."""
    wanted = Pages(Text(pages=(passage.text,))).verbatim
    size = len(wanted.letters)
    for text in texts if size else ():
        pages = pages_of(text)
        for at in pages.verbatim.occurrences(wanted.letters):
            theirs, ours = pages.verbatim.offsets(at, size), wanted.offsets(0, size)
            if text.page_number(pages.index_at(theirs[0])) == passage.page:
                start, end = max(theirs[0] - ours[0], 0), theirs[-1] + len(passage.text) - ours[-1]
                before, after = pages.text[max(start - _CONTEXT, 0) : start], pages.text[end : end + _CONTEXT]
                before = re.sub(r"^\S{0,25}\s", "", before) if start > _CONTEXT else before
                after = re.sub(r"\s\S{0,25}$", "", after) if end + _CONTEXT < len(pages.text) else after
                return re.sub(r"\s+", " ", before), re.sub(r"\s+", " ", after)
    return "", ""


def _closest(wanted: str, seed: int, pages: Pages) -> tuple[float, int, int] | None:
    """Short runs of the quotation vote for a place, so that only a few places are aligned."""
    source, size = pages.verbatim, len(wanted)
    votes: Counter[int] = Counter()
    for offset in range(0, size - seed + 1, max(seed // 2, size // 60)):
        run = wanted[offset : offset + seed]
        votes.update({max(at - offset, 0) // size for at in source.occurrences(run)})
    places = []
    for cell, _ in votes.most_common(8):
        first = max(cell - 1, 0) * size
        window = source.letters[first : first + 4 * size]
        if (
            aligned := fuzz.partial_ratio_alignment(wanted, window)
        ) and aligned.dest_end > aligned.dest_start:
            places.append((aligned.score, first + aligned.dest_start, aligned.dest_end - aligned.dest_start))
    if not places:
        return None
    score, first, count = max(places, key=lambda place: place[0])
    offsets = source.offsets(first, count)
    # An alignment strays a few letters into the neighbouring sentences.
    margin = count // 10
    return score, offsets[margin], offsets[-1 - margin]


def _lead(text: str, start: int) -> str:
    before = text[max(start - 2 * _CONTEXT, 0) : start + 1]
    ends = [end.end() for end in _SENTENCE_END.finditer(before)]
    if ends:
        return before[ends[-1] : -1]
    return before[:-1] if start <= 2 * _CONTEXT else before[:-1].split(" ", 1)[-1]


def _tail(text: str, end: int) -> str:
    after = text[end : end + 2 * _CONTEXT]
    if stop := _SENTENCE_END.search(after):
        return after[: stop.end()]
    return after if end + 2 * _CONTEXT >= len(text) else after.rsplit(" ", 1)[0]
