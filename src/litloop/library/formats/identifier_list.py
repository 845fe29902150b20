"""Plain lists of DOIs or arXiv ids."""

import io
import re
from collections.abc import Iterator
from itertools import islice

from litloop.library.formats.fields import Fields
from litloop.library.formats.reading import Reading
from litloop.works.identifiers import parse_arxiv

_DOI_PREFIX = r"(?:doi:? ?|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?"
_DOI_ALONE = re.compile(rf"{_DOI_PREFIX}10\.\d{{4,9}}(?:\.\d+)*(?:/|%2F)\S+", re.IGNORECASE)
# A DOI may hold a comma or a semicolon, so these separate only where another DOI begins.
_SEPARATOR = re.compile(
    rf"(?<![\s,;\"])[\s,;\"]++(?={_DOI_PREFIX}10\.\d{{4,9}}/)(?<!doi )(?<!doi: )", re.IGNORECASE
)
_DECORATION = re.compile(r"^(?:[-*•]|\d+[.)]|\[\d+\])\s+|\s+#.*")
_SAMPLED_LINES = 20


def is_list(text: str) -> bool:
    """Whether at least half of the first lines hold identifiers and nothing else."""
    sample = [bool(_identifiers(line)) for _, line in islice(_lines(text), _SAMPLED_LINES)]
    return any(sample) and 2 * sum(sample) >= len(sample)


def read(text: str, reading: Reading) -> None:
    for position, (number, line) in enumerate(_lines(text)):
        found = _identifiers(line)
        for fields in found:
            reading.take(number, fields)
        is_heading = position == 0 and "10." not in line
        if not found and not is_heading:
            reading.reject(number, f"{line[:80]!r} is not a DOI or an arXiv id")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.StringIO(text), 1):
        if (line := _DECORATION.sub("", " ".join(line.split()).rstrip(",; "))) and not line.startswith("#"):
            yield number, line


def _identifiers(line: str) -> list[Fields]:
    if parse_arxiv(line):
        return [{"arxiv": [line]}]
    items = [item.strip('"') for item in _SEPARATOR.split(line) if item]
    return [{"doi": [item]} for item in items] if all(map(_DOI_ALONE.fullmatch, items)) else []
