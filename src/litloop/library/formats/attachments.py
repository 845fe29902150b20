"""The PDFs that a record names, in the forms of Zotero, JabRef, Mendeley and EndNote."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

_LATEX = {r"$\backslash$:": ":", r"$\backslash$": "/", r"{\_}": "_", r"{\&}": "&", r"{\%}": "%"}
# JabRef and Zotero write "description:path:type", with an escaped or a bare colon after a drive letter.
_DESCRIBED = re.compile(r"(?:\\.|[^:\\])*:(.+\.pdf):[^:]*(?::.*)?", re.IGNORECASE)
_SCHEME = re.compile(r"^(?:file:(?://localhost|//)?(?:/(?=[A-Za-z]:))?|internal-pdf://)", re.IGNORECASE)


def find_pdfs(values: Iterable[str], export: Path) -> tuple[Path, ...]:
    """Where each named PDF is; for one that is not on this computer, the path as given."""
    names = [_path_in(item.strip()) for value in values for item in re.split(r"(?<!\\);", _unescaped(value))]
    return tuple(dict.fromkeys(_locate(name, export) for name in names if _is_local_pdf(name)))


def _unescaped(value: str) -> str:
    for latex, plain in _LATEX.items():
        value = value.replace(latex, plain)
    return value


def _path_in(item: str) -> str:
    if _SCHEME.match(item):
        item = unquote(_SCHEME.sub("", item))
    elif described := _DESCRIBED.fullmatch(item):
        item = described[1]
    return re.sub(r"\\([\\:;_&%#{}$])", r"\1", item).replace("\\", "/")


def _is_local_pdf(name: str) -> bool:
    # On Windows, merely looking at //host/share connects to that host.
    return name.lower().endswith(".pdf") and "://" not in name and not name.startswith("//")


def _locate(name: str, export: Path) -> Path:
    folder, parts = export.parent, name.split("/")
    candidates = [
        folder / os.path.expanduser(name),  # noqa: PTH111  (Path.expanduser raises for "~draft.pdf")
        Path("/", name),  # Mendeley drops the leading slash.
        folder / f"{export.stem}.Data" / "PDF" / name,
        # The export and its files have moved together, perhaps from another computer.
        *(folder.joinpath(*parts[-depth:]) for depth in (3, 2)),
    ]
    # A bare name such as "fulltext.pdf" beside the export could be anyone's paper.
    if len(parts[-1]) > len("Full Text PDF.pdf"):
        candidates.append(folder / parts[-1])
    return next(filter(os.path.isfile, candidates), candidates[0])
