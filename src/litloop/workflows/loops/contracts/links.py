"""Web sources. A URL counts if a search returned it or it was fetched."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.outline import Entry, Outline
from litloop.workflows.loops.contracts.vocabulary import IDENTITY, SOURCE_FIELDS, UNREACHED, few, weight
from litloop.workflows.loops.places import fingerprint

_URL = re.compile(r"https?://(?:[^\s<>()\[\]\"`|｜，。；、）（“”]|\([^\s()]*\))+", re.IGNORECASE)
_LINK = re.compile(rf"\[[^\]]*\]\(\s*{_URL.pattern}[^)]*\)|{_URL.pattern}", re.IGNORECASE)
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid)=[^&]*&?")
_BETWEEN_FIELDS = re.compile(r"[\n|｜;,；，、·()（）]|\s[-/]+\s|[—–]|[.。](?:\s|$)|\s(?=\w{1,12}[:：=])")
_DATE = re.compile(
    r"(?:1[89]|20)\d\d|\bn\.?d\b|undated|unknown|no date|未知|不详|未注明|无日期", re.IGNORECASE
)


def links_in(text: str) -> list[str]:
    return [url.rstrip(".,;:!?*_'") for url in _URL.findall(text)]


def address(url: str) -> str:
    """What two spellings of one page's URL have in common."""
    bare = re.sub(r"(?i)^https?://(?:www\.|dx\.(?=doi))?", "", url.partition("#")[0].replace("\\", ""))
    host, _, path = _TRACKING.sub("", bare).rstrip("?&").partition("/")
    path = unquote(path).replace("/?", "?").rstrip("/")
    return f"{host.lower()}/{path.lower() if host.lower() == 'doi.org' else path}"


def found_links(inspection: Inspection) -> list[str]:
    """The pages that were returned or read, and the links of the works that searches returned."""
    ran = [search for search in inspection.searches if search.ran]
    works = filter(None, map(inspection.work, dict.fromkeys(key for s in ran for key in s.citekeys)))
    links = [url for work in works for url in (work.link, work.url, *work.open_urls)]
    links += [url for s in ran for url in (*s.urls, s.query if s.kind == "page" else "")]
    return list(dict.fromkeys(url for url in links if _URL.match(url)))


def min_links(inspection: Inspection, path: str, count: str) -> Iterator[str]:
    found = set(map(address, found_links(inspection)))
    tried = {address(search.query) for search in inspection.searches if search.kind == "page"}
    invented: list[str] = []
    lacking: dict[str, str] = {}
    described: set[str] = set()
    for source in _sources(inspection.outline(path)):
        urls = links_in(source.whole)
        absent = _absent_fields(source)
        # A remark may name a page that could not be reached; a described source may not.
        is_remark = source.kind == "paragraph" or source.is_under(UNREACHED) or UNREACHED.is_in(source.text)
        if not (is_remark and absent):
            invented += [url for url in urls if address(url) not in found | (tried if absent else set())]
        for url in [url for url in urls if address(url) in found][:1]:
            if absent:
                lacking.setdefault(address(url), f"{url} ({', '.join(absent)})")
            else:
                described.add(address(url))
    if invented:
        yield (
            f"{path} lists URLs that no search returned and nobody fetched. Read them with read_page, "
            f"or remove them: {few(list(dict.fromkeys(invented)))}"
        )
    if len(described) < int(count):
        gaps = [entry for key, entry in lacking.items() if key not in described]
        yield (
            f"{path} has {len(described)} of {count} distinct URLs that count. Each must come from a search "
            "or have been fetched, and have type, date (or n.d.), credibility and use."
            + (f" These lack something: {few(gaps)}" if gaps else "")
        )


def no_page_entries(inspection: Inspection, path: str) -> Iterator[str]:
    """A page may not have become a bibliography entry during the scan."""
    layout = inspection.project.layout
    content = layout.bibliography.read_bytes() if layout.bibliography.is_file() else b""
    if not content or fingerprint(content) == inspection.loop.baseline.get(
        layout.relative(layout.bibliography)
    ):
        return
    entered = set(map(address, links_in(re.sub("[{}]", " ", content.decode(errors="replace")))))
    pages = {address(url): url for url in links_in(inspection.text(path)) if address(url) in entered}
    works = inspection.project.ledger.works
    for work in works.all() if pages else ():
        links = [address(url) for url in (work.link, work.url) if address(url) in pages]
        if links and (work.doi or work.arxiv or works.records(work.citekey)[0].at < inspection.loop.began):
            pages = {key: url for key, url in pages.items() if key not in links}
    if pages:
        yield f"Web pages have become entries of references.bib. Remove them: {few(list(pages.values()))}"


def _sources(outline: Outline) -> Iterator[Entry]:
    """A source is a row, item or paragraph with a URL, with the lines around it if they hold its fields."""
    sections: list[list[Entry]] = [[]]
    for entry in outline.entries:
        sections += [[]] * (entry.kind == "heading")
        sections[-1].append(entry)
    for entries in sections:
        linked = [at for at, entry in enumerate(entries) if links_in(entry.whole)]
        bounds = [-1, *linked, len(entries)]
        for before, at, after in zip(bounds, linked, bounds[2:], strict=False):
            entry = entries[at]
            if entry.kind == "row" or len(set(links_in(entry.whole))) > 1 or not _absent_fields(entry):
                yield from _split(entry)
            else:
                around = (*entries[before + 1 : at], *entry.details, *entries[at + 1 : after])
                yield replace(entry, details=tuple(each for each in around if each.kind != "row"))


def _split(entry: Entry) -> Iterator[Entry]:
    """An item may only group the sources nested in it, and a paragraph may hold one on each line."""
    nested = [detail for detail in entry.details if links_in(detail.whole)]
    lines = [line for line in entry.text.split("\n") if links_in(line)]
    if len(nested) > 1 and not lines:
        yield from (source for detail in nested for source in _split(detail))
    elif len(lines) > 1:
        yield from (Entry("item", line) for line in lines)
    else:
        yield entry


def _absent_fields(source: Entry) -> list[str]:
    if source.columns:
        return _absent_columns(source)
    pieces = [piece.strip("*_ :：") for piece in _BETWEEN_FIELDS.split(_LINK.sub("|", source.whole))]
    values = [piece for piece in pieces if weight(re.split("[:：]", piece)[-1])]
    labelled = [term for term in SOURCE_FIELDS if any(term.is_in(re.split("[:：]", v)[0]) for v in values)]
    is_dated = any(map(_DATE.search, values))
    absent = [t.name for t in SOURCE_FIELDS if t not in labelled and not (t.name == "date" and is_dated)]
    with_labels = [piece for piece in pieces if re.search("[:：]", piece)]
    if sum(any(term.is_in(piece) for term in SOURCE_FIELDS) for piece in with_labels) > 2:
        return absent
    # Without labels, only the date can be told from the rest.
    if len(values) < len(SOURCE_FIELDS):
        return absent
    return [] if is_dated else ["date"]


def _absent_columns(row: Entry) -> list[str]:
    """A column of another name may stand in for a field that has none."""
    known = (*SOURCE_FIELDS, IDENTITY)
    spare = [cell for header, cell in row.columns if weight(cell) and not any(t.is_in(header) for t in known)]
    empty = [
        term.name for term in SOURCE_FIELDS if (cells := row.cells(term)) and not any(map(_is_given, cells))
    ]
    unnamed = [term.name for term in SOURCE_FIELDS if not row.cells(term)]
    return empty + (unnamed if len(unnamed) > len(spare) else [])


def _is_given(cell: str) -> bool:
    return bool(weight(cell) or re.fullmatch(r"(?i)[★☆⭐\ufe0f]+|n/?a|无", cell))
