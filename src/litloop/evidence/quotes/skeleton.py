"""A text reduced to its letters and digits, with a way back to the original."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from litloop.works.script import fold
from litloop.works.text import Text

_CHUNK = 256
_TYPED_AS = str.maketrans({"×": "x", "μ": "u", "⁄": None})
# These raised circles are classed as letters, and PDFs use them for the degree sign.
_NOT_LETTERS = "ºˆˇʹʼ™"
_MARKER = re.compile(r"\[\s*\d{1,3}(?:\s*[,–—-]\s*\d{1,3})*\s*\]")
_LINE = re.compile(r"[^\r\n]*\S[^\r\n]*")
_EDGE_LINES = 3


class _Letters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = "" if chr(code) in _NOT_LETTERS else unicodedata.normalize("NFKD", fold(chr(code)))
        self[code] = "".join(c for c in folded.translate(_TYPED_AS) if unicodedata.category(c)[0] in "LNM")
        return self[code]


_LETTERS = _Letters()


def letters(text: str) -> str:
    return text.translate(_LETTERS)


class Skeleton:
    def __init__(self, text: str) -> None:
        self.text = text
        chunks = [letters(text[at : at + _CHUNK]) for at in range(0, len(text), _CHUNK)]
        self.letters = "".join(chunks)
        self._chunk_starts = list(accumulate(map(len, chunks), initial=0))

    def occurrences(self, wanted: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        at = self.letters.find(wanted, start, end)
        while at >= 0:
            yield at
            at = self.letters.find(wanted, at + 1, end)

    def offsets(self, first: int, count: int) -> list[int]:
        """Where in the text each of `count` letters stands. A ligature gives its place twice."""
        chunk = bisect_right(self._chunk_starts, first) - 1
        skipped = first - self._chunk_starts[chunk]
        places: list[int] = []
        for at in range(chunk * _CHUNK, len(self.text)):
            places += [at] * len(_LETTERS[ord(self.text[at])])
            if len(places) >= skipped + count:
                break
        return places[skipped : skipped + count]


class Pages:
    """A text's pages as one string."""

    def __init__(self, text: Text) -> None:
        self._pages = text.pages
        self.text = "\n".join(text.pages)
        self._starts = list(accumulate((len(page) + 1 for page in text.pages), initial=0))

    def index_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def readings(self) -> Iterator[Skeleton]:
        """The text as it stands, then without what a person would leave out. Offsets are the same in all."""
        yield self.verbatim
        yield from self._abridged

    @cached_property
    def verbatim(self) -> Skeleton:
        return Skeleton(self.text)

    @cached_property
    def _abridged(self) -> list[Skeleton]:
        body = self._without_running_heads()
        unmarked = _MARKER.sub(lambda marker: " " * len(marker[0]), body)
        return [Skeleton(text) for text in dict.fromkeys((body, unmarked)) if text != self.text]

    def _without_running_heads(self) -> str:
        edges = [_edge_lines(page) for page in self._pages]
        repeats = Counter(key for lines in edges for key in {_without_digits(line[0]) for line in lines})
        pages = []
        for page, lines in zip(self._pages, edges, strict=True):
            for line in lines:
                if repeats[_without_digits(line[0])] > 1:
                    page = page[: line.start()] + " " * len(line[0]) + page[line.end() :]
            pages.append(page)
        return "\n".join(pages)


@lru_cache(maxsize=64)
def pages_of(text: Text) -> Pages:
    return Pages(text)


def _edge_lines(page: str) -> list[re.Match[str]]:
    lines = list(_LINE.finditer(page))
    return [line for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:] if len(line[0]) < 200]


def _without_digits(line: str) -> str:
    return re.sub(r"\d", "", letters(line))
