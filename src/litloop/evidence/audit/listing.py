"""Whether the citations and the list answer to each other."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from litloop.evidence.audit.documents import Document, Files
from litloop.evidence.references.reference import Checked, Reference, fault, warning
from litloop.works.record import Work


def never_cited(files: Files) -> set[Reference]:
    """The entries that a manuscript could cite, and that none does."""
    offered = {entry for document in files.documents for entry in document.entries.values()}
    used = {
        entry
        for document in files.documents
        for key, entry in document.entries.items()
        if key in document.cited or not document.manuscript.listed.isdisjoint((key, "*"))
    }
    return offered - used


def missing_entries(document: Document) -> Iterator[Checked]:
    """One for each citation that no entry answers to, at its first place."""
    typed = {dangling.key: dangling for dangling in reversed(document.manuscript.dangling)}
    for key, place in document.cited.items():
        if key in document.entries:
            continue
        if dangling := typed.get(key):
            place, message = dangling.place, f"No entry of the list is {dangling.typed}. {dangling.hint}"
        else:
            message = f"No entry has the key {key}. {_advice(key, document)}"
        problem = fault("missing_entry", message.strip())
        yield Checked(Reference(key, Work(), place), "not_found", [problem])


def _advice(key: str, document: Document) -> str:
    if not document.entries:
        return "Name the bibliography with --bib, or `litloop add` the work."
    near = get_close_matches(key, list(document.entries), 1, 0.8)
    return f"Did you mean {near[0]}?" if near else "Add one, or correct the key."


def flag_repeated_keys(entries: Sequence[Checked]) -> None:
    first: dict[object, Reference] = {}
    for entry in entries:
        reference = entry.reference
        earlier = first.setdefault((reference.place.file, reference.key), reference)
        if earlier is not reference:
            message = f"The key is already used at {earlier.place}, so a citation cannot reach this entry."
            entry.problems.append(warning("repeated_key", message))
