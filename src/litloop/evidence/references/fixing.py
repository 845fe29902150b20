"""A corrected copy of a bibliography. Only what a record shows to be wrong is changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.references.reference import Checked
from litloop.library.formats import write_records
from litloop.library.formats.bibtex import ENTRY_START, split_outside_braces
from litloop.library.formats.bibtex_writer import write_entry
from litloop.project.files import read_text, write_atomically
from litloop.project.slugs import first_free
from litloop.works.citekeys import suggest_citekey
from litloop.works.merging import fill
from litloop.works.record import Work

_FORMATS = {".bib": "bib", ".ris": "ris", ".json": "csl", ".csv": "csv"}
_PEOPLE = ("authors", "more_authors")
_MENDS = {
    "title_mismatch": ("title",),
    "author_mismatch": _PEOPLE,
    "authors_incomplete": _PEOPLE,
    "author_order": _PEOPLE,
    "year_mismatch": ("year",),
    "venue_mismatch": ("venue",),
    "volume_differs": ("volume",),
    "pages_differ": ("pages",),
    "doi_mismatch": ("doi",),
    "doi_unregistered": ("doi",),
    "arxiv_mismatch": ("arxiv",),
    "pmid_mismatch": ("pmid",),
}
_BIBTEX_NAMES = {
    "title": ("title", "subtitle"),
    "authors": ("author",),
    "year": ("year", "date"),
    "venue": ("journal", "journaltitle", "booktitle", "howpublished"),
    "arxiv": ("eprint", "arxivid", "arxiv"),
}


@dataclass(frozen=True)
class Fixed:
    path: Path
    corrected: int
    left: int
    """Entries with a fault that no record can mend."""


def check_target(named: Sequence[Path]) -> Path:
    path, *others = named
    if others or path.suffix.lower() not in _FORMATS:
        raise InputError(f"--fix takes the name of one new file that ends in {', '.join(_FORMATS)}.")
    if path.exists():
        raise InputError(f"{path} exists, and --fix replaces no file. Give it a new name.")
    return path


def write_fixed(entries: Sequence[Checked], path: Path | None, encoding: str | None) -> Fixed:
    """BibTeX is corrected in place of each field, so that comments, macros and other fields survive."""
    entries = [entry for entry in entries if not entry.has("missing_entry")]
    files = list(dict.fromkeys(entry.reference.place.file for entry in entries))
    if not files:
        raise InputError("There is no bibliography to correct. Name one with --bib.")
    if path is None:
        stem = first_free(f"{files[0].stem}.fixed", lambda name: files[0].with_name(f"{name}.bib").exists())
        path = files[0].with_name(f"{stem}.bib")
    if (format := _FORMATS[path.suffix.lower()]) == "bib":
        by_file = {file: [entry for entry in entries if entry.reference.place.file == file] for file in files}
        text = "\n".join(_bibtex(file, own, encoding) for file, own in by_file.items())
    else:
        text = write_records(map(_corrected, entries), format)
    write_atomically(path, text)
    return Fixed(path, sum(bool(_wrong(e)) for e in entries), sum(bool(_left(e)) for e in entries))


def _wrong(entry: Checked) -> list[str]:
    """The fields that the record corrects."""
    problems = entry.problems if entry.record else ()
    return list(dict.fromkeys(name for problem in problems for name in _MENDS.get(problem.code, ())))


def _left(entry: Checked) -> str:
    """A comment for each fault that stays. BibTeX would take an `@` in it for an entry."""
    faults = [fault for fault in entry.faults if not (entry.record and fault.code in _MENDS)]
    return "".join(
        f"% litloop: {f.code}: {' '.join(f.message.replace('@', ' at ').split())}\n" for f in faults
    )


def _corrected(entry: Checked) -> Work:
    reference = entry.reference
    work, key = reference.work, reference.key
    if entry.record:
        known = entry.record.work
        work = work.model_copy(update={name: getattr(known, name) for name in _wrong(entry)})
        if reference.typed:
            # Our reading of a typed entry is a guess, and the record is not.
            work = fill(known, work).model_copy(update={"abstract": "", "aliases": ()})
    return work.model_copy(update={"citekey": f"ref{key}" if key.isdigit() else key or suggest_citekey(work)})


def _bibtex(file: Path, entries: Sequence[Checked], encoding: str | None) -> str:
    if file.suffix.lower() not in (".bib", ".bibtex", ".biblatex"):
        return "\n".join(_left(entry) + write_entry(_corrected(entry)) for entry in entries)
    text = read_text(file, encoding)
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for entry in reversed(entries):
        if not (_wrong(entry) or _left(entry)):
            continue
        opening = re.compile(rf"@\w+\s*[{{(]\s*{re.escape(entry.reference.key)}\s*,")
        if found := opening.search(text, starts[(entry.reference.place.number or 1) - 1]):
            end = _end_of_fields(text, found)
            fields = _mended(_fields(text[found.end() : end]), entry)
            text = text[: found.start()] + _left(entry) + found[0] + ",".join(fields) + text[end:]
    return text


def _end_of_fields(text: str, opening: re.Match[str]) -> int:
    following = ENTRY_START.search(text, opening.end())
    rest = text[opening.end() : following.start() if following else None]
    closing = r"\)" if "(" in opening[0].partition("{")[0] else r"\}"
    depth = 0
    for mark in re.finditer(r"\\.|[{})]", rest):
        if depth == 0 and re.fullmatch(closing, mark[0]):
            return opening.end() + len(rest[: mark.start()].rstrip().removesuffix(","))
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
    return opening.end()


def _fields(text: str) -> list[str]:
    """Cut at each comma that is outside braces and quotes."""
    fields: list[str] = []
    for piece in split_outside_braces(text, ","):
        if fields and len(split_outside_braces(fields[-1], '"')) % 2 == 0:
            fields[-1] += f",{piece}"
        else:
            fields.append(piece)
    return fields


def _mended(fields: list[str], entry: Checked) -> list[str]:
    """Each wrong field gets the value that our own writer would give it, under the author's name for it."""
    right = dict(re.findall(r"^  (\w+) = (.*),$", write_entry(_corrected(entry)), re.MULTILINE))
    for name in _wrong(entry):
        labels = _BIBTEX_NAMES.get(name, (name,))
        value = next((right[label] for label in labels if label in right), None)
        label = re.compile(rf"\s*(?:%.*\s*)*(?:{'|'.join(labels)})\s*=\s*", re.IGNORECASE)
        found = {index: match[0] for index, field in enumerate(fields) if (match := label.match(field))}
        first = min(found, default=None)
        fields = [
            f"{found[index]}{value}" if index == first else field
            for index, field in enumerate(fields)
            if index not in found or (value and index == first)
        ]
        if value and not found:
            fields.append(f"\n  {labels[0]} = {value}")
    return fields
