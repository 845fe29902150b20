"""Files of bibliographic records: reading what databases and reference managers save, and writing them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from litloop.errors import InputError
from litloop.library.formats import (
    bibtex,
    bibtex_writer,
    csl,
    dialects,
    endnote_xml,
    identifier_list,
    ris_writer,
    tables,
    tagged,
)
from litloop.library.formats.reading import Entry, NotAnExportError, Problem, Reading
from litloop.project.files import read_text
from litloop.works.record import Work

__all__ = [
    "EXPORT_SUFFIXES",
    "WRITTEN_FORMATS",
    "Entry",
    "NotAnExportError",
    "Problem",
    "Reading",
    "read_records",
    "write_records",
]

Reader = Callable[[str, Reading], None]

LARGEST_FILE = 200_000_000
_BIBTEX_SUFFIXES = (".bib", ".bibtex", ".biblatex")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_JSON_SUFFIXES = (".json", ".jsonl", ".csljson")
EXPORT_SUFFIXES = frozenset(
    {*_BIBTEX_SUFFIXES, *_TABLE_SUFFIXES, *_JSON_SUFFIXES, *dialects.BY_SUFFIX}
    | {".txt", ".xml", ".medline", ".isi", ".refworks"}
)
_WRITERS = {"bib": bibtex_writer.write, "ris": ris_writer.write, "csl": csl.write, "csv": tables.write}
WRITTEN_FORMATS = tuple(_WRITERS)

_OPENINGS: list[tuple[re.Pattern[str], Reader]] = [
    (bibtex.ENTRY_START, bibtex.read),
    (endnote_xml.OPENING, endnote_xml.read),
    (csl.OPENING, csl.read),
    *((dialect.opening, partial(tagged.read, dialect=dialect)) for dialect in dialects.ALL),
]
# As copied from a web page or a chat.
_FENCED = re.compile(r"(?P<above>\n*)```\w*(?P<inside>\n.*\n)```\s*", re.DOTALL)
_HEAD = 64_000
_LONGEST_PREAMBLE = 400
_ENCODING_FIX = "Name its encoding with --encoding, such as utf-16, gb18030 or cp1252."


def read_records(path: Path, *, encoding: str | None = None, cautious: bool = False) -> Reading:
    """Every record in the file. `cautious` passes over tables and JSON that may well be about something else.

    Raises `NotAnExportError` when the format is none of ours, and `InputError` when the file is unreadable.
    """
    if path.is_file() and (size := path.stat().st_size) > LARGEST_FILE:
        raise InputError(
            f"{path} has {size // 10**6:,} MB; the limit is {LARGEST_FILE // 10**6} MB. Export it in parts."
        )
    text = read_text(path, encoding, fix=_ENCODING_FIX)
    if "\0" in text[:_HEAD]:
        raise InputError(f"{path} is not {encoding or 'UTF-8'} text. {_ENCODING_FIX}")
    if fenced := _FENCED.fullmatch(text):
        text = fenced["above"] + fenced["inside"]
    head, suffix = text[:_HEAD], path.suffix.lower()
    read = _by_opening(head) or _by_suffix(text, suffix, cautious) or _by_layout(head, suffix, cautious)
    if read is None:
        cause = "is empty" if not text.strip() else "holds no records in a format that litloop knows"
        raise NotAnExportError(
            f"{path} {cause}. Export as BibTeX, RIS or CSL-JSON, or as CSV with a Title or DOI column."
        )
    reading = Reading(path)
    read(text, reading)
    reading.problems.sort(key=lambda problem: problem.line)
    return reading


def write_records(works: Iterable[Work], format: str) -> str:
    """The works as `bib`, `ris`, `csl` or `csv`. Reading the text gives the same works again."""
    if format not in _WRITERS:
        raise InputError(f"Cannot write records as {format!r}. Choose from {', '.join(_WRITERS)}.")
    return _WRITERS[format](works)


def _by_opening(head: str) -> Reader | None:
    """Content counts before suffix, but only near the top: a paper may show a BibTeX entry further down."""
    starts = {found.start(): read for pattern, read in _OPENINGS if (found := pattern.search(head))}
    return starts[min(starts)] if starts and min(starts) <= _LONGEST_PREAMBLE else None


def _by_suffix(text: str, suffix: str, cautious: bool) -> Reader | None:
    if suffix in _BIBTEX_SUFFIXES and (bibtex.ENTRY_START.search(text) or text.lstrip().startswith("%")):
        return bibtex.read
    if (dialect := dialects.BY_SUFFIX.get(suffix)) and dialect.opening.search(text):
        return partial(tagged.read, dialect=dialect)
    if suffix in _JSON_SUFFIXES and not cautious and text.lstrip().startswith(("[", "{")):
        return csl.read
    return None


def _by_layout(head: str, suffix: str, cautious: bool) -> Reader | None:
    if identifier_list.is_list(head):
        return identifier_list.read
    if header := tables.find_header(head):
        surely = {"title", "authors"} <= header.table.keys() and len(header.table) > 2
        if surely or (suffix in _TABLE_SUFFIXES and not cautious):
            return partial(tables.read, header=header)
    return None
