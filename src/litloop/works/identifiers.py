"""DOIs and arXiv ids, in the forms in which people and databases write them."""

import html
import re
from urllib.parse import quote, unquote

_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+){0,9}/[^\s\"，。；]{1,1000}(?![^\s\"，。；])")
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<", "）": "（"}
_ARXIV = re.compile(
    r"(?:(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf)/|(?:.*10\.48550/)?arxiv[:.]\s*)?"
    r"(\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?:\.pdf)?/?",
    re.IGNORECASE,
)


def parse_doi(text: str) -> str | None:
    """The first DOI in `text`, bare and in lower case."""
    text = re.sub(r"\{?(?<!\\)\\++([_&%#<>])\}?", r"\1", text)
    text = re.sub(r"&(?:lt|gt|amp);", lambda entity: html.unescape(entity[0]), unquote(text))
    match = _DOI.search(text)
    doi = _without_trailing_punctuation(match[0]).lower() if match else None
    return doi if doi and not doi.endswith("/") else None


def _without_trailing_punctuation(doi: str) -> str:
    # A closing bracket belongs to the DOI only when the DOI opened it.
    while True:
        last = doi[-1]
        unopened = last in _BRACKETS and doi.count(last) > doi.count(_BRACKETS[last])
        if not (unopened or last in ".,;:'”’" or (last == "/" and doi.count("/") > 1)):
            return doi
        doi = doi[:-1]


def doi_link(doi: str) -> str:
    return f"https://doi.org/{quote(doi, safe='/:;')}"


def parse_arxiv(text: str) -> str | None:
    """The id, without version, when the whole of `text` is an arXiv id, URL or DOI."""
    match = _ARXIV.fullmatch(text.strip())
    return match[1] if match else None
