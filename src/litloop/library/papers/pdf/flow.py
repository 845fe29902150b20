"""From lines of print to paragraphs of prose."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from litloop.library.papers.pdf.lines import Line, Page
from litloop.works.script import CJK

_ENDS_SENTENCE = re.compile(r"[.!?:。！？：][\"”’)）\]]?[\d,–-]{0,8}$")
_UNSPACED = re.compile(f"[{CJK}\u3000-\u303f\uff00-\uffef]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|图|表) ?\d+ ?[.:|：]")
_BREAKS_WITHOUT_SPACE = re.compile(r"\S[-‐–—]$|://\S*/$")


class Typesetter:
    """Joins the lines of one document, whose own spelling decides which hyphens are real."""

    def __init__(self, pages: Sequence[Page]) -> None:
        sizes: Counter[float] = Counter()
        for page in pages:
            for line in page.lines:
                sizes[line.size] += len(line.text)
        self.body_size = max(sizes, key=sizes.__getitem__, default=0.0)
        text = "\n".join(line.text for page in pages for line in page.lines).lower()
        self._words = set(_WORD.findall(re.sub(r"-\n\w+", "0", text).replace("\n", " ")))
        self._prefixes = {word.split("-")[0] for word in self._words if "-" in word}

    def pages(self, pages: Sequence[Page]) -> Iterator[str]:
        """The text of each page, one paragraph to a line."""
        unfinished = False
        for page in pages:
            paragraphs, unfinished = self._asides_moved(self.paragraphs(page.lines), unfinished)
            yield "\n".join(map(self.join, paragraphs))

    def paragraphs(self, lines: Sequence[Line]) -> list[list[Line]]:
        found: list[list[Line]] = []
        for line in lines:
            if found and _runs_on(found[-1], line):
                found[-1].append(line)
            else:
                found.append([line])
        return found

    def join(self, lines: Sequence[Line]) -> str:
        parts = [lines[0].text]
        for line in lines[1:]:
            before = parts[-1]
            if before.endswith("-") and self._only_breaks_a_word(before, line.text):
                parts[-1] = before[:-1]
            elif not (
                _BREAKS_WITHOUT_SPACE.search(before[-200:]) or _both_unspaced(before[-1], line.text[0])
            ):
                parts.append(" ")
            parts.append(line.text)
        return "".join(parts)

    def _only_breaks_a_word(self, before: str, after: str) -> bool:
        opening, closing = before[:-1].rpartition(" ")[2], _WORD.match(after)
        if not (opening[-1:].isalpha() and closing):
            return False
        head, tail = _WORD.findall(opening)[-1], closing[0]
        if f"{head}{tail}".lower() in self._words:
            return True
        if f"{head}-{tail}".lower() in self._words or head[-1].isupper() != tail[0].isupper():
            return False
        head, tail = head.lower().rpartition("-")[2], tail.lower().partition("-")[0]
        return not (
            len(head) > 2 and len(tail) > 1 and head in self._prefixes | {"self"} and tail in self._words
        )

    def _asides_moved(self, paragraphs: list[list[Line]], unfinished: bool) -> tuple[list[list[Line]], bool]:
        """Footnotes, captions and tables, moved out of any sentence that they interrupt.

        They go to the nearest break on their own page, so the prose runs on across columns and pages
        while every line keeps its page number. `unfinished` says whether the page before ended in the
        middle of a sentence, and the same is returned for this one.
        """
        prose: list[Line] = []
        asides: list[tuple[int, list[Line]]] = []
        breaks = [] if unfinished else [0]
        for paragraph in paragraphs:
            if self._is_aside(paragraph):
                asides.append((len(prose), paragraph))
                continue
            prose += paragraph
            last = paragraph[-1]
            heading = len(paragraph) == 1 and not last.text[0].islower() and last.width < 14 * last.size
            unfinished = not (
                heading or last.size > 1.06 * self.body_size or _ENDS_SENTENCE.search(last.text)
            )
            breaks += [] if unfinished else [len(prose)]
        breaks = breaks or [index for index, line in enumerate(prose, 1) if _ENDS_SENTENCE.search(line.text)]
        placed: dict[int, list[list[Line]]] = defaultdict(list)
        for place, aside in asides:
            placed[breaks[max(bisect_right(breaks, place) - 1, 0)] if breaks else place].append(aside)
        moved: list[list[Line]] = []
        for start, end in pairwise([0, *sorted(placed), len(prose)]):
            moved += self.paragraphs(prose[start:end]) + placed.pop(end, [])
        return moved, unfinished

    def _is_aside(self, paragraph: list[Line]) -> bool:
        small = max(line.size for line in paragraph) < 0.94 * self.body_size
        return small or not paragraph[0].upright or bool(_CAPTION.match(paragraph[0].text))


def _both_unspaced(last: str, first: str) -> bool:
    return bool(_UNSPACED.match(last) and _UNSPACED.match(first))


def _runs_on(paragraph: list[Line], line: Line) -> bool:
    last = paragraph[-1]
    drop = last.y - line.y
    broken_off = line.text[0].islower() and not _ENDS_SENTENCE.search(last.text)
    if not (line.sized_like(last.size) or line.sized_like(paragraph[0].size)):
        # A formula can change the measured size of a line in the middle of a paragraph.
        return broken_off and 0 < drop < 1.6 * last.size and abs(line.left - last.left) < 2 * last.size
    if broken_off or last.text.endswith("-"):
        return True
    if last.width < 0.8 * max(line.width, paragraph[-2].width if len(paragraph) > 1 else 0):
        return False
    if not _ENDS_SENTENCE.search(last.text):
        return drop < 3 * last.size
    spacing = paragraph[-2].y - last.y if len(paragraph) > 1 else 2 * last.size
    return 0 < drop < 1.2 * spacing and line.left < last.left + 0.5 * last.size
