"""EndNote XML, as EndNote, Mendeley and Zotero write it."""

import re
from xml.etree import ElementTree

from litloop.library.formats.fields import Table, pick
from litloop.library.formats.reading import Reading

OPENING = re.compile(r"<records\b[^>]*>\s*<record\b")
_RECORD_START = re.compile(r"<record[\s>]")
# Text pasted into EndNote brings control characters, which XML forbids.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0?[0-8BCEF]|x1[0-9A-F]);", re.IGNORECASE)
_TABLE: Table = {
    "label": ("label",),
    "title": ("titles/title", "titles/short-title"),
    "authors": ("contributors/authors/author",),
    "editors": ("contributors/secondary-authors/author",),
    "year": ("dates/year", "dates/pub-dates/date"),
    "venue": ("titles/secondary-title", "periodical/full-title", "titles/alt-title", "periodical/abbr-1"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages",),
    "publisher": ("publisher",),
    "doi": ("electronic-resource-num",),
    "pmcid": ("custom2",),
    "url": ("urls/related-urls/url", "urls/web-urls/url"),
    "keywords": ("keywords/keyword",),
    "abstract": ("abstract",),
    "note": ("notes",),
    "files": ("urls/pdf-urls/url",),
}
_PATHS = [path for paths in _TABLE.values() for path in paths]


def read(text: str, reading: Reading) -> None:
    """Each record is parsed alone, so a broken one spoils no other and no DTD is ever read."""
    starts = [match.start() for match in _RECORD_START.finditer(text)]
    line, counted = 1, 0
    for number, (start, limit) in enumerate(zip(starts, [*starts[1:], len(text)], strict=False), 1):
        line, counted = line + text.count("\n", counted, start), start
        source = "".join(text[start:limit].partition("</record>")[:2])
        try:
            record = ElementTree.fromstring(_FORBIDDEN.sub(" ", source))
        except ElementTree.ParseError as error:
            reading.reject(line, f"record {number} is not well-formed XML ({str(error).partition(':')[0]})")
            continue
        values = {path: texts for path in _PATHS if (texts := _texts(record, path))}
        kinds = [element.get("name", "") for element in record.iterfind("ref-type")]
        reading.take(line, pick(values, _TABLE) | {"kind": kinds})


def _texts(record: ElementTree.Element, path: str) -> list[str]:
    return [text for element in record.iterfind(path) if (text := "".join(element.itertext()).strip())]
