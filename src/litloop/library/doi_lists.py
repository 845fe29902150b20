"""Lists of DOIs as people keep them: one a line, a spreadsheet's column, or our own JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from litloop.errors import InputError
from litloop.project.files import read_text

_BETWEEN_DOIS = re.compile(r"""["']?[,;\s]+["']?(?=10\.\d{4,}/|https?://|doi:)""", re.IGNORECASE)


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
    """The column headed DOI, wherever the header stands; without one, every line."""
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(content), delimiter=delimiter)
        for row in rows:
            header = [name.strip().lower() for name in row]
            if "doi" in header and len(header) > 1:
                return [cell for below in rows for cell in below[header.index("doi") :][:1]]
    lines = [line.strip().strip('"') for line in content.splitlines()]
    wanted = [line for line in lines if not line.startswith("#") and line.lower() != "doi"]
    return [entry for line in wanted for entry in _BETWEEN_DOIS.split(line)]
