"""The cited works, as pandoc's citation processor and BibTeX need them."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

from litloop.library.formats import write_records
from litloop.report.typeset.nodes import Node, attributes, node, words
from litloop.report.wording import Wording
from litloop.works.record import Author, Work
from litloop.works.script import count_cjk

_SHOWN = ("id", "type", "author", "editor", "volume", "issue", "page", "publisher")


def metadata(say: Wording, works: Sequence[Work]) -> Node:
    """Inside the document, since in a CSL file a title's `<b>` would be read as markup."""
    items = json.loads(write_records(works, "csl"))
    return node("MetaList", [_reference(say, work, item) for work, item in zip(works, items, strict=True)])


def _reference(say: Wording, work: Work, item: dict[str, Any]) -> Node:
    fields = {name: item[name] for name in _SHOWN if name in item}
    fields["type"] = work.kind or ("article-journal" if work.venue else "article")
    fields |= {"issued": str(work.year)} if work.year else {}
    # Pandoc makes a link of a DOI as it stands, and some hold characters that a link may not.
    plain_doi = work.doi and work.link.endswith(work.doi)
    fields |= {"DOI": work.doi} if plain_doi else {"URL": _address(work)} if work.link else {}
    reference = _value(fields)
    texts = {"title": _title(say, work), "container-title": work.venue}
    if not work.byline:
        # Styles cite such a work by its title.
        texts["title-short"] = textwrap.shorten(work.title, 40, placeholder=" …").removeprefix("…")
    # No style may change the case of "DNA" or of a species' name.
    for name, text in texts.items():
        if text:
            reference["c"][name] = node(
                "MetaInlines", [node("Span", [attributes("", "nocase"), words(text)])]
            )
    return reference


def _value(value: Any) -> Node:
    if isinstance(value, dict):
        return node("MetaMap", {name: _value(each) for name, each in value.items()})
    if isinstance(value, list):
        return node("MetaList", [_value(each) for each in value])
    return node("MetaInlines", words(str(value)))


def bibtex(say: Wording, works: Sequence[Work]) -> str:
    return write_records((_for_bibtex(say, work) for work in works), "bib")


def _for_bibtex(say: Wording, work: Work) -> Work:
    changes = {
        "title": _title(say, work),
        "authors": tuple(map(_in_order, work.authors)),
        "abstract": "",
        "aliases": (),
        "url": "" if work.doi else _address(work),
    }
    return work.model_copy(update=changes)


def _in_order(author: Author) -> Author:
    """BibTeX would print a Chinese name back to front."""
    name = author.family + author.given
    return Author(family=name) if name and count_cjk(name) == len(name) else author


def _title(say: Wording, work: Work) -> str:
    title = work.title or work.citekey
    return f"[{say('Retracted')}] {title}" if work.retracted and "retract" not in title.lower() else title


def _address(work: Work) -> str:
    return work.link.translate({ord(odd): f"%{ord(odd):02X}" for odd in "\\{}^ "})
