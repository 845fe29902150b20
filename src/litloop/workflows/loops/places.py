"""Where each kind of loop puts its artifacts, and what was there when it began."""

import hashlib
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from litloop.errors import InputError
from litloop.library.lookups import in_ledger
from litloop.project.clock import now
from litloop.project.files import read_text
from litloop.project.layout import Layout
from litloop.project.project import Project
from litloop.project.slugs import slugify
from litloop.workflows.guard import guard_state
from litloop.workflows.loops.record import LoopRecord

LARGEST_FILE = 2_000_000
"""Bytes of an artifact that is read or checked."""

_TEXT_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".txt", ".tex")
_FILE_NAME = re.compile(r"\S*\.[A-Za-z][A-Za-z0-9]{0,7}|.*\.(?:docx?|odt|pdf|rtf)")
_LONGEST_PATH = 250


def settle(project: Project, record: LoopRecord) -> str | None:
    """Fill in the record's folder, target and baseline. Returns what a `write` target says now."""
    layout = project.layout
    if record.survey:
        record.folder = layout.relative(layout.inside(layout.surveys / record.survey.slug))
        record.baseline = _baseline(layout, [layout.bibliography] * (record.survey.stage == "scan"))
    elif record.kind == "derive":
        record.folder = layout.relative(layout.inside(layout.derivations / record.id))
        earlier = (layout.derivations.glob(f"*/{name}") for name in ("derive.py", "validation.md"))
        record.baseline = _baseline(layout, chain(*earlier))
    elif record.kind == "paper":
        record.folder = layout.relative(layout.inside(layout.notes))
        record.baseline = _baseline(layout, layout.inside(layout.notes).glob("*.md"))
        if work := in_ledger(project, record.arg):
            record.citekey, record.target = work.citekey, note_path(record, work.citekey)
    elif record.kind == "write":
        target = _write_target(layout, record.arg, record.section)
        record.target, record.baseline = layout.relative(target), _baseline(layout, [target])
        return read_artifact(target) if target.exists() else None
    return None


def as_found(project: Project, record: LoopRecord) -> LoopRecord:
    """A derivation may be made, or an earlier one revised, in a folder of another name."""
    layout = project.layout
    if record.kind != "derive" or (layout.root / record.folder / "derive.py").exists():
        return record
    scripts = _baseline(layout, layout.derivations.glob("*/derive.py"))
    changed = [path for path, content in scripts.items() if content != record.baseline.get(path)]
    return (
        record.model_copy(update={"folder": changed[0].rpartition("/")[0]}) if len(changed) == 1 else record
    )


def note_path(record: LoopRecord, citekey: str) -> str:
    name = re.sub(r'[\\/:*?"<>|]|^\.', "_", citekey)
    return f"{record.folder}/{name}.md"


def backup_path(record: LoopRecord) -> str:
    """Where a `write` target is kept as it was, since an agent may rewrite all of it."""
    return f"research/backups/{record.id}{Path(record.target).suffix}"


def read_artifact(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path} is not a file.")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is over {LARGEST_FILE:,} bytes. Split it.")
    return read_text(path)


def fingerprint(content: bytes) -> str:
    """Of the words alone: saving a file again with other line ends or spacing does not change it."""
    return hashlib.sha256(b" ".join(content.removeprefix(b"\xef\xbb\xbf").split())).hexdigest()


def _baseline(layout: Layout, paths: Iterable[Path]) -> dict[str, str]:
    return {layout.relative(path): fingerprint(path.read_bytes()) for path in sorted(paths) if path.is_file()}


def _is_folder(layout: Layout, words: str) -> bool:
    return len(words.encode()) <= _LONGEST_PATH and (layout.root / words).is_dir()


def _write_target(layout: Layout, argument: str, section: str | None) -> Path:
    """A path is taken as it is; other words name a new text under `outputs/`."""
    folder, slash, name = argument.replace("\\", "/").rpartition("/")
    if argument.lower().endswith(_TEXT_SUFFIXES) or _FILE_NAME.fullmatch(argument):
        target = layout.inside(argument)
    elif slash and name and (folder == layout.outputs.name or _is_folder(layout, folder)):
        target = layout.inside(f"{argument}.md")
    elif argument or section:
        target = layout.inside(layout.outputs / f"{slugify(argument or f'section {section}')}.md")
    else:
        target = layout.inside(layout.reports / f"{now():%Y-%m-%d}-progress.md")
    if reason := guard_state(layout, target):
        raise InputError(f"{reason} Name another target.")
    if target.suffix.lower() not in _TEXT_SUFFIXES or target == layout.index_page:
        raise InputError(
            f"{argument} cannot be the target. Name a text of your own: {', '.join(_TEXT_SUFFIXES)}."
        )
    return target
