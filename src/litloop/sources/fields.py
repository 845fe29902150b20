"""Reading the loosely typed fields of services' records."""

import re
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element

from litloop.works.markup import plain_text
from litloop.works.record import Author

_SURROGATE = re.compile("[\ud800-\udfff]")


def dig(data: Any, *path: str) -> Any:
    """The value at the end of the path, or None where a step is missing or null."""
    for step in path:
        data = data.get(step) if isinstance(data, dict) else None
    return data


def listed(value: Any) -> list[Any]:
    """A repeatable field as a list, also when it holds one item or none."""
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


def text(value: Any) -> str:
    """Plain text from a string, a number, the first of a list, or Scopus's `{"$": ...}`."""
    value = next(iter(listed(value)), "")
    value = value.get("$") or "" if isinstance(value, dict) else value
    return plain_text(_SURROGATE.sub("\ufffd", str(value)))


def number(value: Any) -> int | None:
    digits = text(value)
    return int(digits) if digits.isdecimal() else None


def year(value: Any) -> int | None:
    """The year of a date in any notation."""
    found = re.search(r"(?<!\d)[12]\d{3}(?!\d)", text(value))
    return int(found[0]) if found else None


def pages(first: Any, last: Any) -> str:
    return "-".join(dict.fromkeys(filter(None, (text(first), text(last)))))


def author(family: Any, given: Any, organisation: Any = None) -> Author:
    if text(family):
        return Author(family=text(family), given=text(given))
    return Author(family=text(organisation) or text(given), organisation=bool(text(organisation)))


def named(authors: Any) -> tuple[Author, ...]:
    """Those of the authors who have a name."""
    return tuple(person for person in authors if person.family)


def inner_text(element: Element | None) -> str:
    """All the text of an XML element, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def in_path(doi: str) -> str:
    """A DOI as part of a URL's path. Dot segments would lead to another path."""
    return quote(doi, safe="" if "/." in doi else "/", errors="replace")
