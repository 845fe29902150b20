"""What is printed around the text: running heads and feet, page numbers, stamps and line numbers."""

import re
from collections import defaultdict
from itertools import product

from litloop.library.papers.pdf.lines import Line, Page

_MARGIN = 0.22
"""The share of a page's height, at either end, in which furniture can stand."""
_BARE_MARGIN = 0.05
"""The share in which no text is ever set."""
_ROWS = 5
_NEARBY_PAGES = 6
_SAME_HEIGHT = 3.0
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—·\s]*(?:page\s*|第\s*)?(?:\d{1,5}|[ivx]{1,5})(?:\s*(?:/|of)\s*\d+)?[-–—·页\s]*"
)
_SENTENCE = re.compile(r"[a-z]{2} \S+\.$|。$")
_NOTICE = re.compile(
    r"(?i)©|copyright|download|licen[cs]|rights|permi|http|doi|manuscript|preprint|vol\b|et al"
)
_STAMP = re.compile(r"arXiv:\S+v\d+\s+\[")
_NUMBER_FIRST, _NUMBER_LAST = re.compile(r"^(\d{1,4})(?: |$)"), re.compile(r"(?:^| )(\d{1,4})$")


def strip_furniture(pages: list[Page]) -> tuple[list[Page], list[list[Line]]]:
    """The pages without their furniture, and the furniture of each."""
    pages = _without_line_numbers(pages)
    furniture = _repeated(pages) | _stamps(pages) | {line for page in pages[:1] for line in _singular(page)}
    return (
        [page.without(furniture) for page in pages],
        [[line for line in page.lines if line in furniture] for page in pages],
    )


def _edges(page: Page) -> list[list[Line]]:
    """The lines that may be furniture at the top and at the bottom, each from the edge inwards."""
    rows = sorted((line for line in page.lines if line.upright), key=lambda line: line.y)
    return [_outside_text(rows[::-1], page.height, page.height), _outside_text(rows, 0, page.height)]


def _outside_text(rows: list[Line], edge: float, height: float) -> list[Line]:
    """The outermost lines, up to the last one that white space parts from those further in."""
    count = 0
    for index, line in enumerate(rows[:_ROWS]):
        depth = abs(line.y - edge) / height
        if depth > _MARGIN or (
            depth > _BARE_MARGIN and _SENTENCE.search(line.text) and not _NOTICE.search(line.text)
        ):
            break
        if index + 1 == len(rows) or abs(rows[index + 1].y - line.y) > 1.4 * line.size:
            count = index + 1
    return rows[:count]


def _wording(line: Line) -> str:
    return re.sub(r"[\W\d]", "", line.text).casefold()


def _repeated(pages: list[Page]) -> set[Line]:
    """Lines that come back at the same height with only their numbers changed."""
    edges = [_edges(page) for page in pages]
    places: dict[tuple[int, str], list[Line]] = defaultdict(list)
    for number, (top, bottom) in enumerate(edges):
        for line in (*top, *bottom):
            places[number, _wording(line)].append(line)

    def recurs(line: Line, number: int) -> bool:
        wording = _wording(line)
        others = {
            apart
            for apart in range(-_NEARBY_PAGES, _NEARBY_PAGES + 1)
            for other in places.get((number + apart, wording), ())
            if apart and abs(other.y - line.y) <= _SAME_HEIGHT and _in_step(line, other, apart)
        }
        return len(others) >= (1 if len(pages) <= _NEARBY_PAGES else 2)

    found: set[Line] = set()
    for number, edge in ((number, edge) for number, both in enumerate(edges) for edge in both):
        # Whatever has text between itself and the edge is text too, such as a table's repeated header.
        inner = None
        for line in edge:
            outermost = inner is None or abs(inner.y - line.y) <= _SAME_HEIGHT
            if (outermost or _PAGE_NUMBER.fullmatch(line.text)) and recurs(line, number):
                found.add(line)
            elif not _PAGE_NUMBER.fullmatch(line.text):
                inner = inner or line
    return found


def _in_step(line: Line, other: Line, pages_apart: int) -> bool:
    """Whether the numbers of two lines differ only as page numbers would. Rows of a table do not."""
    ours, theirs = ({int(n) for n in re.findall(r"\d{1,6}", each.text)} for each in (line, other))
    return all(number + pages_apart in theirs for number in ours - theirs) or len(_wording(line)) > 25


def _stamps(pages: list[Page]) -> set[Line]:
    """Sideways or slanted lines on most pages: a watermark, or a note of who downloaded the file."""
    stamps: dict[str, dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for number, page in enumerate(pages):
        for line in page.lines:
            if not line.upright and len(wording := _wording(line)) > 4:
                stamps[wording][number].append(line)
    common = (places for places in stamps.values() if len(places) > max(1, 0.6 * len(pages)))
    return {line for places in common for lines in places.values() for line in lines}


def _singular(page: Page) -> list[Line]:
    """A first page's own furniture, known by its look: a page number that stands apart, and arXiv's stamp."""
    found = [line for line in page.lines if not line.upright and _STAMP.match(line.text)]
    for edge in filter(None, _edges(page)):
        apart = len(edge) == 1 or abs(edge[0].y - edge[1].y) > 1.5 * edge[0].size
        if apart and _PAGE_NUMBER.fullmatch(edge[0].text):
            found.append(edge[0])
    return found


def _without_line_numbers(pages: list[Page]) -> list[Page]:
    """Manuscripts number every line, or every fifth, on most pages; a numbered table fills only a few."""
    for pattern, step in product((_NUMBER_FIRST, _NUMBER_LAST), (1, 5)):
        counted = [_counting(page.lines, pattern, step) for page in pages]
        numbered = sum(
            step * len(found) >= max(15, 0.4 * len(page.lines))
            for found, page in zip(counted, pages, strict=True)
        )
        lines = set().union(*counted)
        if numbered > 0.4 * len(pages) and not _is_table(lines, pattern):
            for line in lines:
                line.text = pattern.sub("", line.text)
            return [Page([line for line in page.lines if line.text], page.height) for page in pages]
    return pages


def _is_table(lines: set[Line], pattern: re.Pattern[str]) -> bool:
    """Rows that count up, as by year or by subject, go on in figures."""
    rest = "".join(pattern.sub("", line.text) for line in lines)
    return sum(map(str.isdigit, rest)) > 0.15 * len(rest)


def _counting(lines: list[Line], pattern: re.Pattern[str], step: int) -> set[Line]:
    """The lines whose numbers count up and stand one under another, as those in a margin do."""
    numbered: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        if found := pattern.search(line.text):
            numbered[int(found[1])].append(line)
    return {
        line
        for number, uppers in numbered.items()
        for upper, lower in product(uppers[:4], numbered.get(number + step, [])[:4])
        if 0 < upper.y - lower.y < 5 * step * upper.size and _aligned(upper, lower)
        for line in (upper, lower)
    }


def _aligned(upper: Line, lower: Line) -> bool:
    return min(abs(upper.left - lower.left), abs(upper.right - lower.right)) < upper.size
