"""Citekeys in a loop's files, written as citations or standing bare in a table or list."""

import re
from collections.abc import Iterable, Iterator

from litloop.evidence.prose.pandoc import cite, find_citations
from litloop.report.source import cite_bare_keys
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.outline import Entry
from litloop.workflows.loops.contracts.vocabulary import CITEKEY, REFERENCES, TICK, few, weight
from litloop.works.script import CJK

_LINK = re.compile(r"\]\([^)]*\)|https?://\S+")
_TOKEN = re.compile(r"(?<![\w@])\w(?:\w|[:./+-](?=\w))*")
_LOOKS_LIKE_A_KEY = re.compile(r"[^\W\d_][^\W\d]+[_:-]?(?:19|20)\d\d\w*")
_SET_APART = re.compile(r"`[^`\s]+`|(?<=\|) *[^|\s]+ *(?=\|)")
_CITATION_AS_CODE = re.compile(r"`(\[@[^`\n]+\]|@[^`\s]+)`")
_DRESSING = "`*[]{} "


def keys_in(inspection: Inspection, entry: Entry) -> list[str]:
    """In their order, whether or not the ledger knows them."""
    works = inspection.project.ledger.works
    # A table may have a column for each work.
    headers = [header for header, cell in entry.columns if cell and "@" in header]
    text = _LINK.sub("]", " | ".join([entry.text, *headers]))
    cited = [
        each.key for found in find_citations(text, lambda key: bool(works.get(key))) for each in found.cites
    ]
    filed = [entry.value] if CITEKEY.is_in(entry.label) and weight(entry.value) < 3 else entry.cells(CITEKEY)
    named = [key for cell in filed if "@" not in cell for key in _TOKEN.findall(_LINK.sub("", cell))[:1]]
    keys = [*(key for key in named if weight(key)), *cited, *bare_keys(inspection, entry)]
    return sorted(dict.fromkeys(keys), key=lambda key: (key not in named, text.find(key)))


def bare_keys(inspection: Inspection, entry: Entry) -> list[str]:
    """A word is a key if it has a cell or the start of an item to itself, or cannot be an ordinary word."""
    works = inspection.project.ledger.works
    text = _LINK.sub("]", entry.text)
    tokens = _TOKEN.findall(text)
    cells = [_LINK.sub("", cell).strip(_DRESSING) for _, cell in entry.columns]
    leading = cells or (tokens[:1] if entry.kind == "item" else [])
    prominent = {*leading, *re.findall(r"`([^`]+)`", text)}
    # Chinese may follow a key without a space.
    tokens += [part for token in tokens for part in re.split(f"[{CJK}]+", token) if part]
    # Beside a column of keys, a name such as `imagenet2012` is something else.
    suspects = set() if entry.cells(CITEKEY) else set(filter(_LOOKS_LIKE_A_KEY.fullmatch, prominent))
    return [
        token
        for token in dict.fromkeys(tokens)
        if not token.isdigit()
        and (token in prominent or re.search(r"[\d_]", token))
        and ((token in suspects and token.islower()) or works.get(token))
    ]


def with_citations(inspection: Inspection, path: str) -> str:
    """The text with each bare key written as a citation, so that its row or sentence is checked too."""
    entries = (entry for entry in inspection.outline(path).all if entry.kind != "code")
    keys = {key for entry in entries for key in bare_keys(inspection, entry)}
    # A key without a digit may be an ordinary word, so it needs backticks or a cell to itself.
    words = {key for key in keys if not re.search(r"[\d_]", key)}
    text = _CITATION_AS_CODE.sub(r"\1", inspection.text(path))
    text = _SET_APART.sub(
        lambda cell: f"[{cite(word)}]" if (word := cell[0].strip(_DRESSING)) in words else cell[0], text
    )
    return cite_bare_keys(text, keys - words)


def citations_bib(inspection: Inspection, path: str) -> Iterator[str]:
    entries = inspection.outline(path).all
    yield from unvouched(inspection, path, (key for entry in entries for key in keys_in(inspection, entry)))


def unvouched(inspection: Inspection, path: str, keys: Iterable[str]) -> Iterator[str]:
    """The keys that count go into the bibliography at the close."""
    unknown, typed = [], []
    for key in dict.fromkeys(keys):
        if work := inspection.work(key):
            inspection.cited[work.citekey] = work
        elif inspection.project.ledger.works.get(key):
            typed.append(key)
        else:
            unknown.append(key)
    if late := [key for key, work in inspection.cited.items() if inspection.has_late_text(work)]:
        inspection.warnings.append(
            f"Text was imported from a file during the loop. See that it is the work's own: {few(late)}"
        )
    if unknown:
        yield (
            f"{path} has citekeys that name no work in the ledger. An entry typed into references.bib does "
            f"not count; use the keys that a search gave, or remove these: {few(unknown)}"
        )
    if typed:
        yield (
            f"{path} has citekeys that were imported after the loop opened. No source has returned them: "
            f"look them up, add their PDFs, or remove them: {few(typed)}"
        )


def min_citekeys(inspection: Inspection, path: str, count: str) -> Iterator[str]:
    if (found := _distinct(inspection, inspection.outline(path).all)) < int(count):
        yield f"{path} has {found} of {count} different citekeys that count. Search for more works."


def min_citations(inspection: Inspection, path: str, count: str) -> Iterator[str]:
    """A work is cited where something is said of it; a bare list of keys says nothing."""
    saying = (
        entry
        for entry in inspection.outline(path).all
        if entry.kind != "code" and not entry.is_under(REFERENCES) and _says_something(inspection, entry)
    )
    if (found := _distinct(inspection, saying)) < int(count):
        yield f"{path} cites {found} of {count} works that count. Cite as [@citekey] in sentences or rows."


def _says_something(inspection: Inspection, entry: Entry) -> bool:
    if any(TICK.search(cell) for _, cell in entry.columns):
        return True
    return weight(entry.whole) - sum(map(weight, bare_keys(inspection, entry))) >= 1


def _distinct(inspection: Inspection, entries: Iterable[Entry]) -> int:
    keys = {key for entry in entries for key in keys_in(inspection, entry)}
    return len({work.citekey for key in keys if (work := inspection.work(key))})
