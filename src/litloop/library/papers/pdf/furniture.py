"""What is printed around the text: running heads and feet, page numbers, stamps and line numbers."""

import re
from collections import defaultdict
from itertools import pairwise

from litloop.library.papers.pdf.lines import Line, Page

_MARGIN = 0.16
"""The share of a page's height, at either end, in which furniture can stand."""
_ROWS = 4
_SAME_HEIGHT = 3.0
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—·\s]*(?:page\s*|第\s*)?(?:\d{1,5}|[ivx]{1,5})(?:\s*(?:/|of)\s*\d+)?[-–—·页\s]*"
)
_STAMP = re.compile(r"arXiv:\S+v\d+\s+\[")
_NUMBER_FIRST, _NUMBER_LAST = re.compile(r"^(\d{1,4})(?: |$)"), re.compile(r"(?:^| )(\d{1,4})$")


def strip_furniture(pages: list[Page]) -> tuple[list[Page], list[list[Line]]]:
    """The pages without their furniture, and the furniture of each."""
    furniture = _repeated(pages) | {line for page in pages for line in _singular(page)}
    kept = [[line for line in page.lines if line not in furniture] for page in pages]
    return (
        [Page(lines, page.height) for lines, page in zip(_without_line_numbers(kept), pages, strict=True)],
        [[line for line in page.lines if line in furniture] for page in pages],
    )


def _edges(page: Page) -> list[list[Line]]:
    """The lines near the top and those near the bottom, each from the edge inwards."""
    rows = sorted((line for line in page.lines if line.upright), key=lambda line: line.y)
    return [
        [line for line in rows[::-1][:_ROWS] if line.y > (1 - _MARGIN) * page.height],
        [line for line in rows[:_ROWS] if line.y < _MARGIN * page.height],
    ]


def _wording(line: Line) -> str:
    return re.sub(r"[\W\d]", "", line.text).casefold()


def _repeated(pages: list[Page]) -> set[Line]:
    """Lines that come back at the same height with only their numbers changed."""
    edges = [(number, edge) for number, page in enumerate(pages) for edge in _edges(page)]
    places: dict[str, list[tuple[int, Line]]] = defaultdict(list)
    for number, edge in edges:
        for line in edge:
            places[_wording(line)].append((number, line))
    needed = 2 if len(pages) <= 6 else 3

    def recurs(line: Line, number: int) -> bool:
        near = (
            page
            for page, other in places[_wording(line)]
            if abs(page - number) <= 6
            and abs(other.y - line.y) <= _SAME_HEIGHT
            and _in_step(line, other, page - number)
        )
        return len(set(near)) >= needed

    found: set[Line] = set()
    for number, edge in edges:
        # Whatever has text between itself and the edge is text too, such as a table's repeated header.
        inner = None
        for line in edge:
            outermost = inner is None or abs(inner.y - line.y) <= _SAME_HEIGHT
            if (outermost or _PAGE_NUMBER.fullmatch(line.text)) and recurs(line, number):
                found.add(line)
            elif not _PAGE_NUMBER.fullmatch(line.text):
                inner = inner or line
    return found | _side_stamps(pages)


def _in_step(line: Line, other: Line, pages_apart: int) -> bool:
    """Whether the numbers of two lines differ only as page numbers would. Rows of a table do not."""
    ours, theirs = ({int(n) for n in re.findall(r"\d{1,6}", each.text)} for each in (line, other))
    return all(number + pages_apart in theirs for number in ours - theirs) or len(_wording(line)) > 25


def _side_stamps(pages: list[Page]) -> set[Line]:
    """Sideways lines on most pages, such as a note of who downloaded the file."""
    stamps: dict[str, dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for number, page in enumerate(pages):
        for line in page.lines:
            if not line.upright and len(wording := _wording(line)) > 10:
                stamps[wording][number].append(line)
    common = (places for places in stamps.values() if len(places) > max(1, 0.6 * len(pages)))
    return {line for places in common for lines in places.values() for line in lines}


def _singular(page: Page) -> list[Line]:
    """Furniture that is known by its look: a page number that stands apart, and arXiv's stamp."""
    found = [line for line in page.lines if not line.upright and _STAMP.match(line.text)]
    for edge in filter(None, _edges(page)):
        apart = len(edge) == 1 or abs(edge[0].y - edge[1].y) > 1.5 * edge[0].size
        if apart and _PAGE_NUMBER.fullmatch(edge[0].text):
            found.append(edge[0])
    return found


def _without_line_numbers(pages: list[list[Line]]) -> list[list[Line]]:
    """Manuscripts and preprints number their lines, on most pages; a numbered table fills only a few."""
    for pattern in (_NUMBER_FIRST, _NUMBER_LAST):
        counted = [_counting(lines, pattern) for lines in pages]
        numbered = sum(
            len(found) >= max(10, 0.4 * len(lines)) for found, lines in zip(counted, pages, strict=True)
        )
        if numbered > 0.4 * len(pages):
            for line in set().union(*counted):
                line.text = pattern.sub("", line.text)
            return [[line for line in lines if line.text] for lines in pages]
    return pages


def _counting(lines: list[Line], pattern: re.Pattern[str]) -> set[Line]:
    numbers = [(int(found[1]), line) for line in lines if (found := pattern.search(line.text))]
    return {line for (a, first), (b, second) in pairwise(numbers) if b == a + 1 for line in (first, second)}
