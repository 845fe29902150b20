"""Which files only litloop's own code may change. Standard library only, because hooks import it."""

from fnmatch import fnmatchcase
from pathlib import Path

from litloop.project.layout import Layout

_STATE = (
    "research/loops",
    "research/loops/*",
    "research/backups/*",
    "research/ledger.sqlite*",
    "research/cache/*",
    "research/study.json",
    "research/runs/*",
    "knowledge/surveys/*/survey.json",
    "knowledge/literature/references.bib",
    "knowledge/literature/pdfs/*",
)


def guard_state(layout: Layout, path: Path) -> str | None:
    """Why an agent may not write this resolved path, or None if it may."""
    if not path.is_relative_to(layout.root):
        return None
    # Lower case, because macOS and Windows open `Study.JSON` as the same file.
    name = layout.relative(path).lower()
    is_material = name.startswith("research/runs/") and name.split("/")[3:4] == ["materials"]
    if is_material or not any(fnmatchcase(name, pattern) for pattern in _STATE):
        return None
    return f"{layout.relative(path)} is project state and changes only through litloop's tools."
