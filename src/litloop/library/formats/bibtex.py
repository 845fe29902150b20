"""Reading BibTeX and BibLaTeX. bibtexparser finds the entries; their values are interpreted here."""

import logging
import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bibtexparser import model
from bibtexparser.splitter import Splitter

from litloop.library.formats.fields import SIGNATURE, Fields, People, Table, pick
from litloop.library.formats.latex import to_unicode
from litloop.library.formats.people import read_name_lines
from litloop.library.formats.reading import Reading
from litloop.works.record import Author

# Its warnings repeat what we report as problems.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)

ENTRY_START = re.compile(r"^[ \t]*@\w+[ \t]*[{(]", re.MULTILINE)
TABLE: Table = {
    "title": ("title",),
    "year": ("year", "date"),
    "venue": ("journal", "journaltitle", "booktitle", "eventtitle", "howpublished", "shortjournal"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages",),
    "article_number": ("art_number", "articleno", "article-number", "eid"),
    "publisher": ("publisher", "school", "institution", "organization"),
    "doi": ("doi",),
    "url": ("url", "ee", "link"),
    "arxiv": ("eprint", "arxivid", "arxiv"),
    "pmid": ("pmid", "pubmed_id"),
    "pmcid": ("pmcid",),
    "openalex": ("openalex",),
    "scopus": ("scopus",),
    "aliases": ("ids",),
    "csl_type": ("csltype",),
    "cited_by_count": ("citedby", "times-cited"),
    "retracted": ("retracted",),
    "notices": ("notices",),
    "published_doi": ("publisheddoi",),
    "open_urls": ("openurls",),
    "keywords": ("keywords", "author_keywords", "keyword"),
    "abstract": ("abstract",),
    "note": ("note", "annotation"),
    "files": ("file", "pdf", "local-url"),
    "source": ("bibsource",),
}
_VERBATIM = frozenset({"files", "doi", "url", "aliases", "keywords", "notices", "open_urls", "pages"})
_INHERITED = ("booktitle", "editor", "publisher", "year", "date", "volume", "journal")
_WHOLE_VOLUMES = ("book", "proceedings", "collection")
# Only what would disturb the parser: a wrapped abstract, too, may have a line that starts with "%".
_COMMENT_LINE = re.compile(r"\n[ \t]*%+[ \t]*(?:@\w+\s*[{(]|[\w-]+[ \t]*=).*")
_STRETCH = 50_000
_BRACE = re.compile(r"\\.|[{}]")

Values = dict[str, str]


class _Entry(NamedTuple):
    line: int
    entry_type: str
    key: str
    values: Values


def read(text: str, reading: Reading) -> None:
    entries = deque(_entries(text, reading))
    wanted = {entry.values["crossref"].lower() for entry in entries if "crossref" in entry.values}
    parents = {entry.key.lower(): entry.values for entry in entries if entry.key.lower() in wanted}
    while entries:
        entry = entries.popleft()
        parent = parents.get(entry.values.get("crossref", "").lower())
        reading.take(
            entry.line, *_record(entry, _inheriting(entry.values, parent) if parent else dict(entry.values))
        )


def _inheriting(values: Values, parent: Values) -> Values:
    if values.keys() == {"crossref"}:
        # An old key, kept as another name for its parent.
        return dict(parent)
    offered = {"booktitle": parent.get("title", "")} | parent
    return {name: offered[name] for name in _INHERITED if offered.get(name)} | values


def _entries(text: str, reading: Reading) -> Iterator[_Entry]:
    macros: Values = {}
    for line, block in _blocks(text):
        # A repeated key or field is no reason to lose a record.
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, model.String):
            macros[block.key.lower()] = _value(block.value, macros)
        elif isinstance(block, model.Entry):
            # Of a repeated field, BibTeX uses the first.
            pairs = ((_field_name(field.key), _value(field.value, macros)) for field in block.fields[::-1])
            yield _Entry(line, block.entry_type, block.key, {name: value for name, value in pairs if value})
        elif isinstance(block, model.ParsingFailedBlock):
            head = re.split(r"[,\n]", block.raw or "", maxsplit=1)[0][:80]
            reading.reject(line, f"the entry {head} has a brace, quote or comma missing")


def _blocks(text: str) -> Iterator[tuple[int, model.Block]]:
    """A stretch at a time, since the parser holds several copies of what it is given."""
    start, lines_before = 0, 0
    while start < len(text):
        following = ENTRY_START.search(text, start + _STRETCH)
        stretch = text[start : following.start() if following else None]
        for block in Splitter(_COMMENT_LINE.sub("\n", f"\n{stretch}")[1:]).split().blocks:
            yield lines_before + (block.start_line or 0) + 1, block
        start, lines_before = start + len(stretch), lines_before + stretch.count("\n")


@lru_cache(maxsize=500)
def _field_name(written: str) -> str:
    # A comment line may stand before it.
    return written.rpartition("\n")[2].strip().lower()


def _value(raw: str, macros: Values) -> str:
    """Without delimiters, with `@string` macros and `#` resolved."""
    if raw[:1] + raw[-1:] in ("{}", '""') and not ("#" in raw and re.search(r'[}"]\s*#\s*[\w{"]', raw)):
        return raw[1:-1].strip()
    pieces: list[str] = []
    for piece in split_outside_braces(raw, "#"):
        if pieces and pieces[-1].startswith('"') and not pieces[-1].rstrip()[1:].endswith('"'):
            pieces[-1] += f"#{piece}"
        else:
            pieces.append(piece.lstrip())
    words = [piece.rstrip() for piece in pieces]
    return "".join(w[1:-1] if w.startswith(("{", '"')) else macros.get(w.lower(), w) for w in words)


def split_outside_braces(text: str, separator: str) -> list[str]:
    if "{" not in text:
        return re.split(separator, text)
    parts, depth, start = [], 0, 0
    for mark in re.finditer(rf"{_BRACE.pattern}|({separator})", text):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[1] and depth <= 0:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [*parts, text[start:]]


def _record(entry: _Entry, values: Values) -> tuple[Fields, People]:
    ours = values.get("bibsource", "").startswith(SIGNATURE)
    if entry.entry_type.lower() in _WHOLE_VOLUMES and "title" not in values and not ours:
        values["title"] = values.pop("booktitle", "")
    if "title" in values and "subtitle" in values:
        values["title"] += f": {values['subtitle']}"
    if values.get("eprinttype", "").lower() in ("pubmed", "pmid") and "eprint" in values:
        values["pmid"] = values.pop("eprint")
    raw = pick({name: [value] for name, value in values.items()}, TABLE)
    fields = {
        name: texts if name in _VERBATIM else list(map(to_unicode, texts)) for name, texts in raw.items()
    }
    fields |= _special_fields(raw, ours) | {"citekey": [entry.key], "kind": [entry.entry_type]}
    if not ours and re.match(r"\\url|https?:", raw.get("venue", [""])[0]):
        fields.setdefault("url", []).append(_link(raw["venue"][0]))
        del fields["venue"]
    authors, editors = (_split_names(values.get(role, "")) for role in ("author", "editor"))
    if authors and re.search(r"^others$|\bet\.? al\b", authors[-1]):
        fields["more_authors"] = ["yes"]
    read_name = _read_our_name if ours else _read_name
    return fields, {
        role: [author for name in names if name != "others" for author in read_name(name)]
        for role, names in (("authors", authors), ("editors", editors))
    }


def _special_fields(raw: Fields, ours: bool) -> Fields:
    """Lists, links and ranges, where LaTeX's rules for running text do not hold."""
    fields: Fields = {}
    for name in raw.keys() & {"keywords", "aliases", "notices", "open_urls"}:
        separator = ";" if ";" in "".join(raw[name]) and not ours else ","
        items = (item.strip() for text in raw[name] for item in split_outside_braces(text, separator))
        fields[name] = [item if name == "aliases" else to_unicode(item) for item in items if item]
    if "pages" in raw:
        fields["pages"] = [to_unicode(raw["pages"][0].replace("--", "-"))]
    if not ours:
        fields |= {name: list(map(_link, raw[name])) for name in raw.keys() & {"doi", "url"}}
    return fields


def _link(text: str) -> str:
    text = re.sub(r"\\text\w+(?:\{\})? ?|\\~\{\}", lambda macro: to_unicode(macro[0]), text)
    return re.sub(r"\\url|[\\{}]", "", text)


def _split_names(value: str) -> list[str]:
    names = split_outside_braces(" ".join(value.split()), " (?:and|AND|And) ")
    return [name for name in names if name]


def _is_one_group(name: str) -> bool:
    return name.startswith("{") and name.endswith("}") and len(split_outside_braces(name, r"[^\\{}]")) == 1


def _read_our_name(name: str) -> tuple[Author, ...]:
    family, *given = split_outside_braces(name, ",")
    if given:
        return (Author(family=to_unicode(family), given=to_unicode(",".join(given).strip())),)
    if " " in name and not _is_one_group(name):
        return _read_name(name)
    return (Author(family=to_unicode(name), organisation=_is_one_group(name)),)


@lru_cache(maxsize=20_000)
def _read_name(name: str) -> tuple[Author, ...]:
    if "=" in name and (parts := dict(re.findall(r"(family|given|prefix)\s*=\s*([^,]+)", name))):
        family = f"{parts.get('prefix', '')} {parts.get('family', '')}".strip()
        return (Author(family=to_unicode(family), given=to_unicode(parts.get("given", "")).strip()),)
    if "{" in name:
        # Braces hold words together, and the name parser knows that.
        groups = split_outside_braces(name, " ")
        name = " ".join(
            f"{{{to_unicode(group.rstrip(','))}}}{',' * group.endswith(',')}"
            if _is_one_group(group.rstrip(",")) and (" " in to_unicode(group) or len(groups) == 1)
            else to_unicode(group)
            for group in groups
        )
    else:
        name = to_unicode(name)
    return tuple(read_name_lines([name]))
