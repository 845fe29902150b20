"""Working out every change before any is made, and keeping a receipt by which it is undone."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from pydantic import BaseModel

from litloop.errors import InputError
from litloop.project.files import read_document, write_atomically

_BOM = "\ufeff"


@dataclass(frozen=True)
class Edit:
    """Our part of one file. Both functions raise `ValueError` at a file that they cannot read."""

    path: Path
    add: Callable[[str], str]
    remove: Callable[[str], str | None]
    is_shared: bool = True


def whole_file(path: Path, content: str) -> Edit:
    return Edit(path, lambda _: content, lambda _: None, is_shared=False)


@dataclass(frozen=True)
class Setup:
    home: Path
    edits: list[Edit]
    advice: str
    """What is left for the user to do."""

    @property
    def receipt(self) -> Path:
        return self.home / "litloop-receipt.json"


@dataclass(frozen=True)
class Change:
    """None stands for no file."""

    path: Path
    before: str | None
    after: str | None
    is_shared: bool = False

    @property
    def verb(self) -> str:
        return "create" if self.before is None else "remove" if self.after is None else "change"

    @property
    def diff(self) -> str:
        """Without context, which might show a key. Our own files have none worth reading."""
        lines = unified_diff((self.before or "").splitlines(), (self.after or "").splitlines(), n=0)
        return "\n".join(line for line in list(lines)[2:] if self.is_shared and not line.startswith("@@"))


class Entry(BaseModel):
    original: str | None
    digest: str
    """Of the file as we left it. While that holds, the original comes back byte for byte."""


class Receipt(BaseModel):
    version: int = 1
    files: dict[str, Entry] = {}
    folders: list[str] = []
    """Those that we made."""


def install(setup: Setup, *, dry_run: bool = False) -> list[Change]:
    earlier, changes = _receipt(setup), []
    receipt = Receipt(folders=list(earlier.folders))
    for edit in setup.edits:
        now, entry = _read(edit.path), earlier.files.get(str(edit.path))
        after = _apply(edit.path, edit.add, now or "") or ""
        original = now if entry is None and after != now else _undone(edit, entry, now)
        receipt.files[str(edit.path)] = Entry(original=original, digest=_digest(after))
        receipt.folders += [
            str(p) for p in edit.path.parents if not p.exists() and str(p) not in receipt.folders
        ]
        changes.append(Change(edit.path, now, after, edit.is_shared))
    changes = [change for change in changes + _leftovers(setup, earlier) if change.before != change.after]
    if not dry_run and receipt != earlier:
        # First, so that an interrupted install can be undone too. Private, as it holds the user's settings.
        write_atomically(setup.receipt, receipt.model_dump_json(indent=2), mode=0o600)
    if not dry_run:
        _make(changes)
    return changes


def uninstall(setup: Setup, *, dry_run: bool = False) -> list[Change]:
    receipt, changes = _receipt(setup), []
    for edit in setup.edits:
        now = _read(edit.path)
        changes.append(
            Change(edit.path, now, _undone(edit, receipt.files.get(str(edit.path)), now), edit.is_shared)
        )
    changes = [change for change in changes + _leftovers(setup, receipt) if change.before != change.after]
    if not dry_run:
        _make(changes)
        setup.receipt.unlink(missing_ok=True)
        for folder in sorted(receipt.folders, reverse=True):
            with suppress(OSError):  # The host has put files of its own there.
                Path(folder).rmdir()
    return changes


def _receipt(setup: Setup) -> Receipt:
    return read_document(setup.receipt, Receipt) if setup.receipt.exists() else Receipt()


def _undone(edit: Edit, entry: Entry | None, now: str | None) -> str | None:
    if now is None:
        return None
    return entry.original if entry and entry.digest == _digest(now) else _apply(edit.path, edit.remove, now)


def _leftovers(setup: Setup, receipt: Receipt) -> list[Change]:
    """Files that an earlier release wrote and this one does not."""
    current = {str(edit.path) for edit in setup.edits}
    return [
        Change(Path(path), now, entry.original)
        for path, entry in receipt.files.items()
        if path not in current and (now := _read(Path(path))) and _digest(now) == entry.digest
    ]


def _read(path: Path) -> str | None:
    try:
        return path.read_bytes().decode() if path.exists() else None
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text, so nothing was changed. Save it as UTF-8.") from error


def _apply(path: Path, change: Callable[[str], str | None], text: str) -> str | None:
    """The file keeps its byte-order mark and its line ends."""
    plain = text.removeprefix(_BOM).replace("\r\n", "\n")
    try:
        changed = change(plain)
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path} is damaged ({cause}), so nothing was changed. Repair it first.") from error
    if changed is None or changed == plain:
        return None if changed is None else text
    return _BOM * text.startswith(_BOM) + changed.replace("\n", "\r\n" if "\r\n" in text else "\n")


def _make(changes: list[Change]) -> None:
    for change in changes:
        # Through a link, as people keep their settings in a repository of their own.
        path = change.path.resolve()
        if change.after is None:
            path.unlink()
        else:
            write_atomically(path, change.after, mode=path.stat().st_mode & 0o777 if path.exists() else 0o666)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
