"""Sorting what the user hands to `add` into exports, papers, Zotero libraries and references."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from litloop.errors import InputError
from litloop.library.formats import EXPORT_SUFFIXES
from litloop.library.papers import PAPER_SUFFIXES
from litloop.project.layout import Layout
from litloop.works.identifiers import parse_arxiv, parse_doi

ZOTERO_DATABASE = "zotero.sqlite"
_REFERENCE = re.compile(r"https?://|(?:doi:?\s*|(?:dx\.|www\.)?doi\.org/)?10\.\d{4}", re.IGNORECASE)
_NOT_PAPERS = ("node_modules", "__pycache__", "__MACOSX", "site-packages")


@dataclass
class Intake:
    files: dict[Path, bool] = field(default_factory=dict)
    """Each file, and whether the user named it, as against a folder that holds it."""
    zotero: list[Path] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)


def sort_targets(layout: Layout, targets: Sequence[str | Path]) -> Intake:
    """Raises before anything is added when a target is neither a path nor a reference."""
    intake = Intake()
    for target in targets:
        text = str(target).strip()
        if text and os.path.exists(place := os.path.expanduser(target)):  # noqa: PTH110, PTH111
            _sort_path(layout, Path(place).resolve(), intake)
        elif parse_arxiv(text) or (_REFERENCE.match(text) and ("://" in text or parse_doi(text))):
            intake.references.append(text)
        else:
            raise InputError(f"{text!r} does not exist. Give a file, a folder, a DOI, an arXiv id or a URL.")
    return intake


def _sort_path(layout: Layout, path: Path, intake: Intake) -> None:
    if layout.is_own_writing(path):
        intake.unreadable[path] = "This is the project's own writing, which cannot be evidence."
    elif path.is_dir():
        _walk(layout, path, intake, set())
    elif not path.is_file():
        intake.unreadable[path] = "This is not an ordinary file. Save the records in one."
    elif path.suffix == ".sqlite":
        intake.zotero.append(path)
    else:
        intake.files[path] = True


def _walk(layout: Layout, folder: Path, intake: Intake, visited: set[Path]) -> None:
    if (real := folder.resolve()) in visited:
        return
    visited.add(real)
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        intake.unreadable[folder] = f"The folder cannot be opened ({error.strerror}). Check its permissions."
        return
    if folder / ZOTERO_DATABASE in children:
        intake.zotero.append(real / ZOTERO_DATABASE)
        return
    for child in children:
        if _is_passed_over(layout, child):
            continue
        if os.path.isdir(child):  # noqa: PTH112
            _walk(layout, child, intake, visited)
        elif child.suffix.lower() not in {*EXPORT_SUFFIXES, *PAPER_SUFFIXES}:
            intake.skipped.append(child)
        elif os.path.isfile(child):  # noqa: PTH113
            intake.files.setdefault(child.resolve(), False)
        else:
            intake.unreadable[child] = "This is a broken link or not an ordinary file."


def _is_passed_over(layout: Layout, path: Path) -> bool:
    is_state = path in (layout.study, layout.cache, layout.loops) or str(path).startswith(str(layout.ledger))
    is_hidden = path.name.startswith((".", "~$")) or path.name in _NOT_PAPERS
    return is_hidden or is_state or (os.path.exists(path) and layout.is_own_writing(path))  # noqa: PTH110
