"""The common ground of all formats: a record as named lists of text, and the way to and from a `Work`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from litloop.library.formats.kinds import read_kind
from litloop.library.formats.people import exact_name, read_exact_name, read_name_lines
from litloop.project.files import first_problem
from litloop.works.identifiers import parse_arxiv, parse_doi
from litloop.works.markup import plain_text
from litloop.works.names import is_cut_short
from litloop.works.record import Author, Notice, Work

Fields = dict[str, list[str]]
"""Keyed by the attributes of `Work`, and by `label`, `note`, `files`, `source`, `first_page` and so on."""
People = dict[str, list[Author]]
"""`authors` and `editors`, from a format that gives more structure than one name a line."""
Table = Mapping[str, tuple[str, ...]]
"""For each of our fields, a format's names for it, best first."""

SIGNATURE = "litloop 1"
"""The `source` of a record that we wrote, with the version of our conventions."""
LONGEST = {"citekey": 250, "title": 5_000, "abstract": 200_000}

_SHORT_TEXTS = ("title", "venue", "volume", "issue", "publisher")
_LISTS = ("aliases", "keywords", "open_urls")
_GATHERED = frozenset({"kind", "year", "doi", "arxiv", "url", "keywords", "note", "files"})
_NOTED = {
    "citekey": "Citation Key",
    "aliases": "Citation Key Alias",
    "csl_type": "CSL Type",
    "more_authors": "More Authors",
    "doi": "DOI",
    "arxiv": "arXiv",
    "pmid": "PMID",
    "pmcid": "PMCID",
    "openalex": "OpenAlex",
    "scopus": "Scopus",
    "cited_by_count": "Cited By",
    "retracted": "Retracted",
    "notices": "Notice",
    "published_doi": "Published DOI",
    "open_urls": "Open Access URL",
    "keywords": "Keyword",
}
_NOTE_LABELS = {label.lower(): name for name, label in _NOTED.items()} | {
    "tex.doi": "doi",
    "arxiv id": "arxiv",
}
_NOTE_LINE = re.compile(rf"(?:^|; )({'|'.join(map(re.escape, _NOTE_LABELS))}): *(.+)", re.I | re.M)

_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_COUNT = re.compile(r"(?<![\d-])(\d{1,3}(?:[,. \u00a0\u202f']\d{3}){1,2}|\d{1,9})(?!\d)")
_IDENTIFIERS = {
    "pmid": (
        re.compile(r"^\D*([1-9]\d{0,8})(?:\.0|/)?$"),
        r"(?:pubmed\.ncbi\.nlm\.nih\.gov|gov/pubmed)/(\d+)",
    ),
    "pmcid": (re.compile(r"(PMC\d+)"), r"/articles/(PMC\d+)"),
    "openalex": (re.compile(r"(?:^|openalex\.org/)(W\d+)$"), r"openalex\.org/(W\d+)"),
    "scopus": (re.compile(r"(2-s2\.0-\d+|^\d+$)"), r"[?&]eid=(2-s2\.0-\d+)"),
}
_IDENTIFIER_IN_LINK = re.compile("|".join(in_link for _, in_link in _IDENTIFIERS.values()))
_ARXIV_IN_VENUE = re.compile(r"(?:arxiv:\s*|abs/)([\w./-]+)", re.IGNORECASE)
_RETRACTED = re.compile(r"^\W?retracted(?: article)?[:\]]|\(retracted article\b", re.IGNORECASE)
_NOT_IN_A_KEY = re.compile(r'[\s,{}"=\\]+')
_PLACEHOLDER = re.compile(r"\[no [a-z ]+ (?:available|found)\]", re.IGNORECASE)


class UnreadableRecordError(ValueError):
    """One record cannot become a work. The message says why."""


def pick(record: Mapping[str, list[str]], table: Table) -> Fields:
    """Our fields from a record that is keyed by its format's own names, and holds no empty lists."""
    fields: Fields = {}
    for name, candidates in table.items():
        for candidate in candidates:
            if candidate in record:
                fields[name] = [*fields.get(name, ()), *record[candidate]]
                if name not in _GATHERED:
                    break
    return fields


def is_ours(fields: Fields) -> bool:
    return _first(fields, "source").startswith(SIGNATURE)


def build_work(fields: Fields, people: People | None = None) -> Work:
    """The work that the fields describe. What we wrote ourselves is taken as it stands."""
    fields = _with_notes(fields)
    values = _exact_values(fields) if is_ours(fields) else _tidied_values(fields)
    values |= {role: names for role, names in (people or {}).items() if names}
    for name, limit in LONGEST.items():
        if len(values[name]) > limit:
            raise UnreadableRecordError(f"the {name} is longer than the limit of {limit:,} characters")
    if not any(values.get(name) for name in ("title", "authors", "editors", "doi", "arxiv", "pmid")):
        raise UnreadableRecordError("the record has no title, author or DOI")
    try:
        return Work.model_validate(values)
    except ValidationError as error:
        raise UnreadableRecordError(first_problem(error)) from error


def flatten(work: Work) -> Fields:
    """The fields from which `build_work` makes the same work again."""
    fields = {"source": [SIGNATURE]}
    for name, value in vars(work).items():
        if (value or type(value) is int) and name != "published_as":
            fields[name] = list(map(_as_text, value)) if isinstance(value, tuple) else [_as_text(value)]
    return fields


def _as_text(value: object) -> str:
    if value is True:
        return "yes"
    if type(value) is Author:
        value = exact_name(value)
    elif type(value) is Notice:
        value = f"{value.kind} {value.doi or '-'} {value.date}"
    return " ".join(str(value).split())


def note_lines(fields: Fields, without: Iterable[str]) -> list[str]:
    """What a format has no place for, as `Label: value` lines like those of Zotero's Extra field."""
    placed = set(without)
    return [
        f"{label}: {value}"
        for name, label in _NOTED.items()
        if name not in placed
        for value in fields.get(name, ())
    ]


def _with_notes(fields: Fields) -> Fields:
    if "note" not in fields:
        return fields
    noted: Fields = {}
    for label, value in _NOTE_LINE.findall("\n".join(fields.get("note", ()))):
        noted.setdefault(_NOTE_LABELS.get(label.lower(), ""), []).append(value)
    return noted | fields


def _first(fields: Fields, name: str) -> str:
    return " ".join(fields[name][0].split()) if fields.get(name) else ""


def _shared_values(fields: Fields) -> dict[str, Any]:
    count = _COUNT.search(_first(fields, "cited_by_count"))
    return {
        "kind": read_kind(fields.get("kind", ())),
        "doi": next(filter(None, map(parse_doi, fields.get("doi", ()))), None),
        "arxiv": next(filter(None, map(parse_arxiv, fields.get("arxiv", ()))), None),
        "published_doi": _first(fields, "published_doi"),
        "cited_by_count": int(re.sub(r"\D", "", count[1])) if count else None,
        "retracted": _first(fields, "retracted").lower() in ("yes", "true", "1"),
        "more_authors": bool(fields.get("more_authors")),
    }


def _pages(fields: Fields) -> str:
    first, last = _first(fields, "first_page"), _first(fields, "last_page")
    return (
        _first(fields, "pages") or "-".join(filter(None, (first, last))) or _first(fields, "article_number")
    )


def _exact_values(fields: Fields) -> dict[str, Any]:
    values = _shared_values(fields) | {
        name: _first(fields, name) for name in (*_SHORT_TEXTS, "abstract", "url")
    }
    values |= {name: _first(fields, name) or None for name in ("year", *_IDENTIFIERS)}
    values |= {name: fields.get(name, ()) for name in _LISTS}
    values |= {role: list(map(read_exact_name, fields.get(role, ()))) for role in ("authors", "editors")}
    notices = [(*notice.split(maxsplit=2), "", "") for notice in fields.get("notices", ())]
    return values | {
        "citekey": _NOT_IN_A_KEY.sub("_", _first(fields, "citekey") or _first(fields, "label")),
        "kind": _first(fields, "csl_type").replace("unknown", "") if "csl_type" in fields else values["kind"],
        "pages": _pages(fields),
        "notices": [{"kind": n[0], "doi": parse_doi(n[1]), "date": n[2]} for n in notices],
    }


def _tidied_values(fields: Fields) -> dict[str, Any]:
    values = _shared_values(fields) | {
        name: _text(fields[name][0]) if fields.get(name) else "" for name in _SHORT_TEXTS
    }
    links = [link for text in fields.get("url", ()) for link in re.findall(r"(?:https?|ftp)://\S+", text)]
    year = _YEAR.search(" ".join(fields.get("year", ())))
    retracted = (
        _RETRACTED.search(values["title"]) or "retracted publication" in str(fields.get("kind")).lower()
    )
    keywords = [word for text in fields.get("keywords", ()) for word in re.split(r"[;；|]", plain_text(text))]
    authors = fields.get("authors", [])
    return values | _identifiers(fields, links, values) | {
        "citekey": _citekey(fields),
        "aliases": [key for text in fields.get("aliases", ()) for key in re.findall(r"[^\s,;{}]+", text)],
        "authors": read_name_lines([*authors, *fields.get("organisations", ())]),
        "editors": read_name_lines(fields.get("editors", ())),
        "more_authors": values["more_authors"] or bool(authors and is_cut_short(f", {authors[-1]}")),
        "year": int(year[1]) if year else None,
        "pages": re.sub(r"\s*[-‐–—]+\s*", "-", _pages(fields)).strip("-"),
        "abstract": _text(" ".join(dict.fromkeys(fields.get("abstract", ()))).replace("(#br)", " ")),
        "keywords": list(dict.fromkeys(filter(None, map(str.strip, keywords)))),
        "url": links[0] if links else "",
        "retracted": values["retracted"] or bool(retracted),
    }  # fmt: skip


def _text(raw: str) -> str:
    text = plain_text(raw) if raw else ""
    return "" if _PLACEHOLDER.fullmatch(text) else text


def _citekey(fields: Fields) -> str:
    # A label may be a citation key, and may as well be a row number, an OpenAlex id or "include".
    label = _first(fields, "label")
    is_key = re.fullmatch(r"[^\W\d_]\S*\d\S*", label) and not re.search(r"://|^W\d+$", label)
    return _NOT_IN_A_KEY.sub("_", _first(fields, "citekey") or (label if is_key else ""))


def _identifiers(fields: Fields, links: list[str], known: dict[str, Any]) -> dict[str, str | None]:
    """From their own fields, else from the record's links."""
    found: dict[str, str | None] = {}
    for link in links:
        if match := _IDENTIFIER_IN_LINK.search(link):
            found |= {name: value for name, value in zip(_IDENTIFIERS, match.groups(), strict=True) if value}
    for name, (pattern, _) in _IDENTIFIERS.items():
        if name in fields and (match := pattern.search(_first(fields, name))):
            found[name] = match[1]
    found["doi"] = known["doi"] or next((parse_doi(link) for link in links if "doi.org/" in link), None)
    mentions = [*links, found["doi"] or "", *_ARXIV_IN_VENUE.findall(f"{known['venue']} {known['volume']}")]
    found["arxiv"] = known["arxiv"] or next(filter(None, map(parse_arxiv, mentions)), None)
    return found
