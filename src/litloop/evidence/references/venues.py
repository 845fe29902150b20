"""Whether a citation names a record's venue. Citations use nicknames that no database would."""

import re
from collections.abc import Iterator

from litloop.works import versions
from litloop.works.record import Work
from litloop.works.titles import FILLER, read_title
from litloop.works.venues import same_pages, same_venue

_SERIES = re.compile(
    r"Lect\w*\.? Notes|\bLN(?:CS|AI)\b|PMLR|Proc\w*\.? (?:of )?Mach\w*\.? Learn\w*\.? Res|CEUR", re.I
)
# Such as IEEE_J_PAMI, which a file of TeX's own defines.
_MACRO = re.compile(r"\w+_\w+")
_MEETING = re.compile(r"\b(?:conf(?:erence)?|symp(?:osium)?|workshop|congress|meeting)\b", re.IGNORECASE)
_CEREMONY = re.compile(
    r"\b(?:proc(?:eedings)?|international|annual|conference|symposium|acm|ieee|\d+\w*)\b", re.IGNORECASE
)
_ACRONYM = re.compile(r"\b(?!(?:ACM|IEEE|CVF|SIAM|USA)\b)[A-Z][a-z]*[A-Z]{2,}\b")
_ADDITION = re.compile(
    r"[;:\"“]|\. ?(?=Conference:)|\s?, ?(?=[A-Z]{3,}\b|[Vv]ol)|\bJournal$"
    r"|(?:-|(?<=\w{8})\. )(?=(?i:(?:the |an? |open access |official |international )+journal))"
)
_ADVANCES = re.compile(r"^Adv\b\.?", re.IGNORECASE)
_TRANSLATION = re.compile(r"(?<=\[)[^][ ]* [^][ ]* [^][]*(?=\]$)")
_OWN_ACRONYM = re.compile(r"([A-Z]{3,})[ :-]+(.+)")
_RENAMED = {
    "NIPS": "NeurIPS",
    "NAACL": "North American Chapter of the Association for Computational Linguistics",
}


def is_preprint(work: Work) -> bool:
    """A citation that names a journal claims publication there, even if its DOI is the preprint's."""
    if work.venue:
        return bool(versions.is_preprint(Work(venue=work.venue)))
    return work.kind == "article" or bool(versions.is_preprint(work))


def same_spot(a: Work, b: Work) -> bool:
    """Whether year, volume and first page are all given, and agree."""
    given = bool(a.volume and a.pages and b.pages)
    return given and (a.year, a.volume) == (b.year, b.volume) and same_pages(a.pages, b.pages)


def venues_agree(a: Work, b: Work) -> bool:
    if _SERIES.search(f"{a.venue} {b.venue}") or _MACRO.fullmatch(a.venue):
        return True
    if any(same_venue(x, y) for x in _names(a.venue) for y in _names(b.venue)):
        return True
    meetings = sum(bool(_MEETING.search(work.venue)) or work.kind == "paper-conference" for work in (a, b))
    if meetings == 1 and same_spot(a, b):
        # One names the conference, and the other the series that printed it.
        return True
    short, long = sorted((_topic(a.venue), _topic(b.venue)), key=len)
    if len(short) >= 3 and (short == long or (meetings and " ".join(short) in " ".join(long))):
        return True
    shared = set(_ACRONYM.findall(a.venue.upper() if a.venue.islower() else a.venue)) & set(
        _ACRONYM.findall(b.venue)
    )
    return bool(meetings and shared and not (a.venue.isupper() and b.venue.isupper() and len(short) > 2))


def _names(venue: str) -> Iterator[str]:
    """As given, without what a database appended, and by its other name."""
    if len(parts := _ADDITION.split(venue)) > 1 and len(parts[0].strip()) > 3:
        yield parts[0]
    yield _ADVANCES.sub("Advances", venue)
    yield from _TRANSLATION.findall(venue)
    if (both := _OWN_ACRONYM.match(venue)) and same_venue(both[1], both[2]):
        yield both[2]
    yield from (_RENAMED[word] for word in _ACRONYM.findall(venue) if word in _RENAMED)


def _topic(venue: str) -> list[str]:
    return [word for word in read_title(_CEREMONY.sub("", venue)).words if word not in FILLER]
