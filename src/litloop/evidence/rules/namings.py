"""Works that a sentence names by author and year or by identifier. Each must be one that it cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from litloop.evidence.cited import Cited
from litloop.works.identifiers import parse_doi
from litloop.works.script import CJK, count_cjk, fold

_YEAR = r"(?P<year>(?:1[6-9]|20)\d\d)[a-z]?(?![\d%]|[–-]\d)"
_WORD = r"[A-ZÀ-Þ][A-Za-zÀ-ž'’-]+"
_NAME = rf"(?<![A-Za-zÀ-ž])(?P<name>{_WORD})"
_PARTNER = rf"(?:(?: and | & |和|与){_WORD})?"
_PARTICLES = r"(?:(?:van|von|de|der|den|da|di|la|le|del) )*"
_OTHERS = r"\s*(?:et\.? al\b\.?|(?:and|&) (?:colleagues|co-?workers))"
_PAPER = r"(?:study|paper|review|trial|article|report|survey|meta-analysis)"
_SAID = r"(?:show|found|report|demonstrat|argu|propos|observ|conclud|describ|publish)"
_SAID_IN_CHINESE = "(?:发现|指出|认为|提出|报道|报告|表明|证明|的研究)"
_HAN_NAME = rf"(?P<name>[{CJK}]{{2}})"

# Certainly a paper's authors, whereas `Cornwall (2012)` may be a place and a date.
_AUTHORS = (
    rf"{_NAME}{_OTHERS}(?:['’]s)?(?:[\s,(（\[]*(?:in )?{_YEAR})?",
    rf"{_NAME}\s*等人?\s*[(（,，在于]?\s*{_YEAR}",
    rf"{_HAN_NAME}等人?\s*[(（,，]\s*{_YEAR}",
    rf"{_HAN_NAME}等人[在于]?{_YEAR}",
    rf"{_NAME}, (?:[A-Z]\. ?)+[^()]{{0,120}}\({_YEAR}\)",
)
_NAME_AND_YEAR = (
    rf"{_NAME}{_PARTNER}\s?[(（]{_YEAR}(?:[,:;][^()]*)?[)）]",
    rf"[(（\[;；]\s*(?:see |e\.g\.,? |cf\. )?{_PARTICLES}{_NAME}{_PARTNER}[,，]? ?{_YEAR}\s*[)）\];；,:]",
    rf"{_NAME} (?:and|&) {_WORD},? {_YEAR}",
    rf"[Aa]ccording to {_PARTICLES}{_NAME},? (?:in )?{_YEAR}",
    rf"{_YEAR} (?:\w+ )?{_PAPER} by {_PARTICLES}{_NAME}",
    rf"\b[Ii]n {_YEAR}, {_PARTICLES}{_NAME}{_PARTNER} {_SAID}",
    rf"{_NAME}['’]s {_YEAR} {_PAPER}",
    rf"{_HAN_NAME}[(（]{_YEAR}[)）]{_SAID_IN_CHINESE}",
    rf"[(（；][{CJK}]{{0,5}}?{_HAN_NAME}[,，] ?{_YEAR}[)）；]",
)
_FORMS = [(re.compile(form), form in _AUTHORS) for form in (*_AUTHORS, *_NAME_AND_YEAR)]
_NOT_A_NAME = re.compile(
    r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Spring|Summer|Autumn|Winter"
    r"|Since|Until|From|Before|After|In|By|Published|Accessed|Retracted|Updated|Preprint"
)
_IDENTIFIER = re.compile(r"(?:arxiv(?:\.org/\w+/|[:：] ?)|PMID[:：]? ?)([\d.]{6,}\d)|\b(PMC\d{5,})", re.I)
_JOURNAL_ENTRY = re.compile(r"\b(?:19|20)\d\d; ?\d+(?:\(\d+\))?: ?e?\d+")
_FRONT_PAGE = 2_000


@dataclass(frozen=True)
class _Naming:
    name: str
    year: int | None
    of_authors: bool


def strangers(claim: str, links: Sequence[str], works: Sequence[Cited]) -> Iterator[str]:
    """The words that name a work which is neither among `works` nor mentioned by one of them."""
    end = 0
    found = [(match, of_authors) for form, of_authors in _FORMS for match in form.finditer(claim)]
    for match, of_authors in sorted(found, key=lambda pair: pair[0].start("name")):
        name = re.sub(r"['’]s$", "", match["name"])
        if match.start("name") < end or _NOT_A_NAME.fullmatch(name):
            continue
        end = match.end()
        naming = _Naming(name, int(match["year"]) if match["year"] else None, of_authors)
        if not any(_is_by(work, naming) or _mentions(work, naming) for work in works):
            yield match[0].strip("(（[;；, ")
    words = " ".join((claim, *links))
    identifiers = [
        *filter(None, map(parse_doi, re.split(rf"[\s{CJK}]+", words))),
        *(match[1] or match[2] for match in _IDENTIFIER.finditer(words)),
        *_JOURNAL_ENTRY.findall(claim),
    ]
    yield from (name for name in identifiers if not any(_has_identifier(work, name) for work in works))


def _is_by(work: Cited, naming: _Naming) -> bool:
    record = work.source.work
    # A preprint, its online version and its issue can each have another year.
    if naming.year and record.year and abs(naming.year - record.year) > 1:
        return False
    people = [person.family + person.given for person in (*record.authors, *record.editors)]
    if people and bool(count_cjk(naming.name)) != bool(count_cjk(people[0])):
        # One is a transcription of the other, which only the key or the year can bear out.
        return bool(naming.year and count_cjk(naming.name)) or work.key.startswith(fold(naming.name))
    if count_cjk(naming.name):
        return any(naming.name in person or naming.name[-1] == person[:1] for person in people)
    credits = [f"{person.given} {person.family}" for person in (*record.authors, *record.editors)]
    if not (people and naming.of_authors):
        credits += [record.title, record.venue, *(text.pages[0][:_FRONT_PAGE] for text in work.source.texts)]
    return bool(_whole(fold(naming.name)).search(fold(" ".join(credits))))


def _mentions(work: Cited, naming: _Naming) -> bool:
    """Whether the cited work itself speaks of it."""
    name, year = _whole(naming.name), str(naming.year or "")
    body = "\n".join(page for text in work.source.texts for page in text.pages)
    if not naming.of_authors:
        is_dated = year in body or naming.year == work.source.work.year
        if is_dated and name.search(body):
            return True
    elif any(
        year in (after := body[found.end() : found.end() + 40]) and (year or re.match(_OTHERS, after))
        for found in name.finditer(body)
    ):
        return True
    listed = "\n".join(text.references for text in work.source.texts)
    return any(year in listed[found.end() : found.end() + 300] for found in name.finditer(listed))


def _whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])")


def _has_identifier(work: Cited, identifier: str) -> bool:
    record = work.source.work
    pages = (page for text in work.source.texts for page in text.pages)
    known = " ".join(filter(None, (record.doi, record.arxiv, record.pmid, record.pmcid, *pages)))
    return bool(re.search(rf"{re.escape(identifier)}(?![\w-]|\.\w)", known, re.IGNORECASE))
