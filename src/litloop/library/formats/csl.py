"""CSL-JSON, and the JSON of Zotero, which differs little."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from litloop.library.formats.fields import Fields, People, Table, flatten, is_ours, note_lines, pick
from litloop.library.formats.people import read_name_lines, read_name_list
from litloop.library.formats.reading import Reading
from litloop.works.record import Author, Work

OPENING = re.compile(
    r'\A\s*\[\s*\{(?=.*?"title"\s*:)(?=.*?"(?:type|itemType|issued|authors?|DOI)"\s*:)', re.DOTALL
)
_WRITTEN = {
    "citekey": "citation-key",
    "title": "title",
    "venue": "container-title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "publisher": "publisher",
    "doi": "DOI",
    "pmid": "PMID",
    "pmcid": "PMCID",
    "url": "URL",
    "abstract": "abstract",
    "source": "source",
}
_TABLE: Table = {name: (label.lower(), name) for name, label in _WRITTEN.items()} | {
    "citekey": ("citation-key", "citationkey", "citekey"),
    "aliases": ("aliases",),
    "kind": ("itemtype",),
    "csl_type": ("type", "kind"),
    "title": ("title", "casename", "nameofact"),
    "year": ("issued", "year", "date", "published"),
    "venue": (
        *("container-title", "venue", "publicationtitle", "proceedingstitle", "booktitle"),
        *("event-title", "conferencename", "encyclopediatitle", "websitetitle", "journal"),
    ),
    "publisher": ("publisher", "university", "institution", "repository"),
    "abstract": ("abstract", "abstractnote"),
    "arxiv": ("arxiv", "archiveid", "number"),
    "keywords": ("keyword", "keywords", "tags"),
    "cited_by_count": ("cited_by_count", "is-referenced-by-count"),
    "retracted": ("retracted",),
    "note": ("note", "extra"),
    "files": ("attachments",),
}
_AUTHOR_ROLES = ("author", "inventor", "programmer", "presenter", "cartographer", "director", "artist")
_LIST_START = re.compile(r'\s*(?:\[|\{.*?"(?:items|references|works)"\s*:\s*\[)', re.DOTALL)
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_NESTED_KEYS = "family|given|literal|name|suffix|[\\w-]*particle|firstName|lastName|creatorType|tag"
_NEXT_ITEM = re.compile(rf'(?:,|[}}\]][ \t]*\n)\s*(?=\{{\s*"(?!(?:{_NESTED_KEYS})"))')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


def read(text: str, reading: Reading) -> None:
    for line, item in _items(text):
        if isinstance(item, dict):
            reading.take(line, *read_item(item))
        else:
            reading.reject(line, f"the record is not a JSON object ({str(item)[:80]})")


def _items(text: str) -> Iterator[tuple[int, Any]]:
    """Item by item, so that each has a line and a broken one spoils no other. That reads JSON Lines too."""
    start = _LIST_START.match(text)
    position, counted, line = start.end() if start else 0, 0, 1
    while (position := _skip(text, position)) < len(text) and text[position] != "]":
        line, counted = line + text.count("\n", counted, position), position
        try:
            item, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            following = _NEXT_ITEM.search(text, position)
            item, position = error, following.end() if following else len(text)
        yield line, item


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN_ITEMS.match(text, position)
    return gap.end() if gap else position


def read_item(item: dict[str, Any]) -> tuple[Fields, People]:
    item = {name.lower(): value for name, value in item.items()}
    fields = pick({name: texts for name, value in item.items() if (texts := _texts(value))}, _TABLE)
    _identify(fields, "".join(_texts(item.get("id"))))
    ours = is_ours(fields)
    if not ours:
        # CSL's "article" is a preprint, where every other format means a journal article.
        kinds = ["preprint" if kind == "article" else kind for kind in fields.get("csl_type", ())]
        fields["kind"] = [*fields.get("kind", ()), *kinds]
        if "keyword" in item and ";" not in (keywords := ",".join(fields.get("keywords", ()))):
            fields["keywords"] = keywords.split(",")
    elif fields.get("csl_type") == ["document"]:
        del fields["csl_type"]
    creators = [creator for creator in _listed(item.get("creators")) if isinstance(creator, dict)]
    editors = [creator for creator in creators if creator.get("creatorType") == "editor"]
    authors = [creator for creator in creators if creator.get("creatorType", "author") in _AUTHOR_ROLES]
    return fields, {
        "authors": _names(item.get("author") or item.get("authors") or authors, ours),
        "editors": _names(item.get("editor") or item.get("editors") or editors, ours),
    }


def _identify(fields: Fields, item_id: str) -> None:
    """Pandoc cites by `id`. Zotero fills it with a link or a database key, which nobody cites."""
    if not item_id or "://" in item_id or re.fullmatch(r"\d+/[A-Z0-9]{8}", item_id):
        return
    if "citekey" not in fields and "citation key:" not in "".join(fields.get("note", ())).lower():
        fields["citekey"] = [item_id]
    elif fields.get("citekey") != [item_id] and not item_id.isdigit():
        fields.setdefault("aliases", []).append(item_id)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _texts(value: Any, depth: int = 0) -> list[str]:
    """The text in a string, a number, a list, a date, a tag or an attachment."""
    if isinstance(value, str | int | float):
        text = str(value)
        return [text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)] if text.strip() else []
    if isinstance(value, dict):
        value = [value.get(name) for name in ("date-parts", "raw", "literal", "tag", "path")]
    return [text for part in value or () for text in _texts(part, depth + 1)] if depth < 5 else []


def _names(value: Any, exact: bool) -> list[Author]:
    if isinstance(value, str):
        return read_name_list("".join(_texts(value)))
    return [author for name in _listed(value) for author in _name(name, exact)]


def _name(name: Any, exact: bool) -> list[Author]:
    if not isinstance(name, dict):
        return read_name_lines(_texts(name))

    def joined(*keys: str) -> str:
        return " ".join(
            word for key in keys if key in name for text in _texts(name[key]) for word in text.split()
        )

    given = joined("given", "firstName", "suffix")
    if family := joined("dropping-particle", "non-dropping-particle", "family", "lastName"):
        return [Author(family=family, given=given)]
    if not (whole := joined("literal", "name")):
        return read_name_lines([given])
    # People whose names have no parts to swap, as in Chinese, stand in this field too.
    is_person = not exact and bool(re.fullmatch(r"[\u4e00-\u9fff]{2,4}", whole))
    return read_name_lines([whole]) if is_person else [Author(family=whole, organisation=True)]


def write(works: Iterable[Work]) -> str:
    return json.dumps([_item(work) for work in works], ensure_ascii=False, indent=2) + "\n"


def _item(work: Work) -> dict[str, Any]:
    fields = flatten(work) | ({"csl_type": [work.kind]} if work.kind == "document" else {})
    item = {
        "id": work.citekey,
        "type": work.kind or "document",
        **{label: fields[name][0] for name, label in _WRITTEN.items() if name in fields},
        "author": [_written_name(author) for author in work.authors],
        "editor": [_written_name(editor) for editor in work.editors],
        "issued": None if work.year is None else {"date-parts": [[work.year]]},
        "note": "\n".join(note_lines(fields, without=_WRITTEN)),
    }
    return {name: value for name, value in item.items() if value}


def _written_name(author: Author) -> dict[str, str]:
    if author.organisation:
        return {"literal": author.family}
    return {"family": author.family} | ({"given": author.given} if author.given else {})
