"""From lines of print to paragraphs of prose."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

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

    def page(self, page: Page) -> str:
        """The page's text, one paragraph to a line."""
        return "\n".join(self.join(lines) for lines in self.paragraphs(self._asides_moved(page.lines)))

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

    def _asides_moved(self, lines: list[Line]) -> list[Line]:
        """Footnotes, captions and tables, moved out of any sentence that they interrupt.

        They go to the nearest end of a sentence on their own page, so the prose runs on across
        columns and pages while every line keeps its page number.
        """
        runs = [(aside, list(run)) for aside, run in self._runs(lines)]
        prose = [line for aside, run in runs if not aside for line in run]
        stops = [index for index, line in enumerate(prose, 1) if _ENDS_SENTENCE.search(line.text)]
        if not stops:
            return lines
        asides: dict[int, list[Line]] = {}
        place = 0
        for aside, run in runs:
            if not aside:
                place += len(run)
                continue
            before = [stop for stop in stops if stop <= place]
            settled = place == 0 and not prose[0].text[0].islower()
            asides.setdefault(0 if settled else before[-1] if before else stops[0], []).extend(run)
        moved = asides.get(0, [])
        for index, line in enumerate(prose, 1):
            moved += [line, *asides.get(index, ())]
        return moved

    def _runs(self, lines: list[Line]) -> list[tuple[bool, list[Line]]]:
        flagged = [
            (self._is_aside(paragraph), line) for paragraph in self.paragraphs(lines) for line in paragraph
        ]
        return [
            (aside, [line for _, line in run]) for aside, run in groupby(flagged, key=lambda pair: pair[0])
        ]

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
