"""Lists of DOIs as people keep them: one a line, a spreadsheet's column, or our own JSON."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path

from litloop.errors import InputError
from litloop.project.files import read_text


def read_doi_list(path: Path) -> list[str]:
    """The entries that should each hold a DOI."""
    content = read_text(path).strip()
    try:
        entries = list(_in_json(json.loads(content))) if content.startswith(("[", "{")) else _in_rows(content)
    except (ValueError, RecursionError, csv.Error) as error:
        raise InputError(f"{path} cannot be read ({error}). Save it with one DOI on each line.") from error
    return [entry.strip() for entry in entries if entry.strip()]


def _in_json(data: object) -> Iterator[str]:
    if isinstance(data, dict):
        yield from _in_json(data.get("works") or data.get("doi") or data.get("DOI"))
    elif isinstance(data, list):
        for item in data:
            yield from _in_json(item)
    elif isinstance(data, str):
        yield data


def _in_rows(content: str) -> list[str]:
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(content), delimiter=delimiter)
        header = [name.strip().lower() for name in next(rows, [])]
        if "doi" in header and len(header) > 1:
            return [cell for row in rows for cell in row[header.index("doi") :][:1]]
    lines = [line.strip() for line in content.splitlines()]
    return [line for line in lines if not line.startswith("#") and line.strip('"').lower() != "doi"]
