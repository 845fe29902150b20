"""Writing BibTeX that BibLaTeX and Pandoc read too."""

import re
import zlib
from collections.abc import Iterable
from urllib.parse import quote

from litloop.library.formats.fields import SIGNATURE, flatten
from litloop.library.formats.kinds import read_kind
from litloop.library.formats.latex import from_unicode
from litloop.works.record import Author, Work

_TYPES = {
    "article-journal": "article",
    "article-magazine": "article",
    "article-newspaper": "article",
    "book": "book",
    "chapter": "incollection",
    "entry-encyclopedia": "incollection",
    "paper-conference": "inproceedings",
    "report": "techreport",
    "thesis": "phdthesis",
}
_VENUES = {"article": "journal", "incollection": "booktitle", "inproceedings": "booktitle"}
_PUBLISHERS = {"phdthesis": "school", "techreport": "institution"}
_TEXTS = {
    "year": "year",
    "volume": "volume",
    "issue": "number",
    "pmid": "pmid",
    "pmcid": "pmcid",
    "openalex": "openalex",
    "scopus": "scopus",
    "cited_by_count": "citedby",
    "retracted": "retracted",
    "notices": "notices",
    "published_doi": "publisheddoi",
    "open_urls": "openurls",
    "keywords": "keywords",
    "abstract": "abstract",
}
_LISTS = ("notices", "open_urls", "keywords")
_SEPARATOR = re.compile(r",|\band\b", re.IGNORECASE)
_SEALED = re.compile(rf"(.*\n)  bibsource = \{{{SIGNATURE} ([0-9a-f]{{8}})\}}\n\}}\n", re.DOTALL)


def write(works: Iterable[Work]) -> str:
    return "\n".join(map(write_entry, works))


def write_entry(work: Work) -> str:
    """One entry. Its last field is a checksum, which tells later whether anyone has edited it."""
    entry_type = _TYPES.get(work.kind, "article" if work.venue and not work.kind else "misc")
    lines = "".join(
        f"  {name} = {{{value}}},\n" for name, value in _values(work, entry_type).items() if value
    )
    body = f"@{entry_type}{{{work.citekey},\n{lines}"
    return f"{body}  bibsource = {{{SIGNATURE} {_checksum(body)}}}\n}}\n"


def is_untouched(entry: str) -> bool:
    """Whether this is exactly what `write_entry` gave, line ends aside."""
    sealed = _SEALED.fullmatch(entry.replace("\r\n", "\n"))
    return sealed is not None and sealed[2] == _checksum(sealed[1])


def _checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode(errors='surrogateescape')):08x}"


def _values(work: Work, entry_type: str) -> dict[str, str]:
    fields = flatten(work)

    def text(name: str) -> str:
        if name not in _LISTS:
            return from_unicode(fields[name][0]) if name in fields else ""
        return ", ".join(f"{{{item}}}" if "," in item else item for item in map(from_unicode, fields[name]))

    return {
        # The second pair of braces keeps a style from turning "DNA" into "dna".
        "title": f"{{{text('title')}}}" if work.title else "",
        "author": " and ".join([*map(_name, work.authors), *["others"] * work.more_authors]),
        "editor": " and ".join(map(_name, work.editors)),
        _VENUES.get(entry_type, "howpublished"): text("venue"),
        _PUBLISHERS.get(entry_type, "publisher"): text("publisher"),
        "pages": re.sub(r"(?<=\d)-(?=\w)", "--", text("pages")),
        "doi": _verbatim(work.doi or ""),
        "url": _verbatim(work.url),
        "eprint": work.arxiv or "",
        "archiveprefix": "arXiv" if work.arxiv else "",
        "ids": ", ".join(work.aliases),
        "csltype": "" if read_kind([entry_type]) == work.kind else from_unicode(work.kind or "unknown"),
    } | {label: text(name) for name, label in _TEXTS.items() if name in fields}


def _verbatim(link: str) -> str:
    return re.sub(r"[\\{}\s]", lambda character: quote(character[0]), link)


def _name(author: Author) -> str:
    family, given = (from_unicode(" ".join(part.split())) for part in (author.family, author.given))
    if author.organisation:
        return f"{{{family}}}"
    if not given and re.fullmatch(r"[\w.'’-]+", family) and family.lower() not in ("and", "others"):
        return family
    return f"{_held_together(family)}, {_held_together(given) or '{}'}"


def _held_together(part: str) -> str:
    return f"{{{part}}}" if _SEPARATOR.search(part) else part
