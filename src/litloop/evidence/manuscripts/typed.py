"""Manuscripts whose citations and references are plain typed text."""

import re
from dataclasses import replace

from litloop.evidence.manuscripts.author_year import AuthorYearTier
from litloop.evidence.manuscripts.lists import looks_like_list, read_list, take_list
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Manuscript, citation
from litloop.evidence.manuscripts.numeric import tie_numbers
from litloop.evidence.references.reference import Reference
from litloop.evidence.references.splitting import TAG

_OPENING = 10_000
_TAGS = re.compile(rf"\[((?:{TAG}(?:, ?)?)+)\]")


def read_typed(document: Located) -> Manuscript:
    """A document with its list, a list alone, or prose that cites numbers with nothing behind them."""
    body, references = take_list(document)
    if references:
        return tie(body, references)
    if _is_pasted_list(document.between(0, _OPENING)):
        return Manuscript(references=read_list(document))
    return tie(document, [])


def _is_pasted_list(opening: Located) -> bool:
    entries = read_list(opening)
    return looks_like_list(entries) and not any(re.search(r"\w\s?\[\d+\]", entry.typed) for entry in entries)


def tie(body: Located, references: list[Reference], *, from_pdf: bool = False) -> Manuscript:
    """Turn typed citations into Pandoc ones, in the style that accounts for most of the list."""
    keys = {reference.key for reference in references}
    numbers = set(filter(str.isdigit, keys))
    named = AuthorYearTier(body, references)
    if numbers or not references:
        tied, dangling = tie_numbers(body, numbers, from_pdf=from_pdf)
        # Some journals number the list and cite by name all the same.
        by_name = named.tie()
        if len(named.cited) > len(set(re.findall(r"@(\d+)", tied.text))):
            tied, dangling = by_name, named.dangling
    else:
        tied, dangling = named.tie(), named.dangling
        if "[@" not in tied.text and re.search(r"\[1[\],–-]", body.text):
            # Copying a list out of a word processor loses the numbers that it drew.
            numbered = [replace(reference, key=str(n)) for n, reference in enumerate(references, 1)]
            return tie(body, numbered, from_pdf=from_pdf)
    tied = tied.sub(
        _TAGS, lambda tags: citation(found) if keys & set(found := re.split(", ?", tags[1])) else tags[0]
    )
    cites = any(key.sure for key in dangling) or "[@" in tied.text
    is_prose = cites or not references or len(tied.text.split()) > 40
    return Manuscript(tied if is_prose else None, references, dangling=dangling)
