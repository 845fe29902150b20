"""A PDF as a paper: its lines, less furniture and references, set as paragraphs."""

from pathlib import PurePath

from litloop.errors import InputError
from litloop.library.papers.paper import Paper
from litloop.library.papers.pdf.byline import find_authors
from litloop.library.papers.pdf.flow import Typesetter
from litloop.library.papers.pdf.furniture import strip_furniture
from litloop.library.papers.pdf.imprint import FrontPage
from litloop.library.papers.pdf.lines import Line, Page, extract
from litloop.library.papers.pdf.title import find_title
from litloop.library.papers.references import find_references
from litloop.works.identifiers import parse_doi
from litloop.works.record import Work
from litloop.works.text import Text

_MIN_LETTERS = 20
_RUN_OCR = "Run OCR on it, for example with ocrmypdf, and add it again."


def assemble(data: bytes, origin: str) -> Paper:
    metadata, printed = extract(data, origin)
    pages, furniture = strip_furniture(printed)
    _require_text(pages, origin)
    headings, entries = _reference_lines(pages)
    cut = {*headings, *entries}
    body = [page.without(cut) for page in pages]
    setter = Typesetter(body)

    first = next((number for number, page in enumerate(body) if len(page.lines) > 1), 0)
    title = find_title(body[first].lines, furniture[first], metadata["Title"], setter)
    front = FrontPage(body[first], furniture[first : first + 3], metadata, title, setter)
    authors, more_authors = find_authors(front.below_title, metadata["Author"])
    work = Work(
        title=title.text or PurePath(origin).stem,
        authors=authors,
        more_authors=more_authors,
        year=front.year(),
        doi=front.doi(),
        arxiv=front.arxiv(),
    )
    # Some journals close the list with the paper's own DOI, which would be taken for the last entry's.
    listed = (line.text for line in entries if not (work.doi and parse_doi(line.text) == work.doi))
    starts = (number for number, page in enumerate(pages, 1) if entries and entries[0] in page.lines)
    text = Text(pages=tuple(setter.pages(body)), paged=True, origin=origin, references="\n".join(listed))
    return Paper(work, text, text.references, next(starts, None))


def _require_text(pages: list[Page], origin: str) -> None:
    # A scan often carries a download stamp as its only text, so furniture does not count.
    text = "".join(line.text for page in pages for line in page.lines[:40])[:20_000]
    letters = sum(map(str.isalpha, text))
    if letters < _MIN_LETTERS and len(text) < 10 * _MIN_LETTERS:
        raise InputError(f"{origin} has no text layer: it is probably a scan. {_RUN_OCR}")
    if letters + sum(map(str.isdigit, text)) < len(text) / 4:
        raise InputError(f"{origin} has fonts that do not say which letters they show. {_RUN_OCR}")


def _reference_lines(pages: list[Page]) -> tuple[list[Line], list[Line]]:
    """The lists' headings, and the lines of their entries."""
    lines = [line for page in pages for line in page.lines]
    headings, entries = find_references([line.text for line in lines], [line.size for line in lines])
    return [lines[index] for index in headings], [lines[index] for index in entries]
