"""The author list that opens a typed reference. The hard part is to find where it ends."""

import re
from dataclasses import dataclass

from litloop.works.names import parse_author
from litloop.works.people import PARTICLES
from litloop.works.record import Author
from litloop.works.script import CJK

CAPITAL = "[" + "".join(filter(str.isupper, map(chr, [*range(0x530), *range(0x1E00, 0x1F00)]))) + "]"
PARTICLE = rf"(?:(?:{'|'.join(sorted(PARTICLES))})[ -]|[dl]['’])"
NAME_WORD = rf"{CAPITAL}(?:[^\W\d_{CJK}]|[\u0300-\u036f]|[-‐'’](?=[^\W\d_]))++"
YEAR = r"(?:1[5-9]|20)\d\d"

_FAMILY = rf"{PARTICLE}*{NAME_WORD}(?: {PARTICLE}*{NAME_WORD}){{0,2}}?"
_DOTTED = rf"(?:{CAPITAL}[-‐])?{CAPITAL}[hu]?\.(?: ?[-‐]? ?{CAPITAL}\.|[-‐]\w\.){{0,7}}"
_BARE = rf"{CAPITAL}(?:[-‐ ]?{CAPITAL}){{0,3}}\b"
_SUFFIX = r"(?:,? (?:Jr|Sr|II|III|IV|2nd|3rd)\b(?:\.(?=,))?)?"
_LINK = r"(?!(?:an?|and|as|at|by|for|from|in|is|of|on|the|to|via|with|et|und)\b)[a-z]{1,4} "
_GIVEN = rf"(?:{NAME_WORD} |{CAPITAL}\.[-‐ ]?|{CAPITAL} |{PARTICLE})"
_WHOLE = rf"{_GIVEN}(?:{_GIVEN}|{_LINK}){{0,4}}{NAME_WORD}{_SUFFIX}"
_INVERTED = rf"{_FAMILY}, {NAME_WORD}(?: {NAME_WORD})?(?: {_DOTTED})?"
_IDEOGRAPHS = rf"[{CJK}·]{{2,5}}"
_ENDS = rf"(?=\s*(?:[,;:.(“\"，；、]|$)|\s*(?:and|und|&|et)\b| &| {YEAR}\b)"

# Each style is the form of its first name, and of the others. In a tie, the earlier style wins.
_STYLES = [
    (re.compile(first), re.compile(others or first))
    for first, others in (
        (
            rf"{_FAMILY}{_SUFFIX}, ?(?:{_DOTTED}|{_BARE}{_ENDS})"
            rf"(?: {PARTICLE}*(?:van|von|der?|den)\b)?{_SUFFIX}",
            "",
        ),
        (
            rf"{_FAMILY} (?:{CAPITAL}\.(?:[-‐ ]?{CAPITAL}\.){{0,7}}(?=,| \(| and | et | &)"
            rf"|{_BARE}{_SUFFIX}{_ENDS})",
            "",
        ),
        (rf"{_DOTTED} ?{_FAMILY}{_SUFFIX}{_ENDS}", ""),
        (rf"(?:{_WHOLE}|{_IDEOGRAPHS}){_ENDS}|{_IDEOGRAPHS}(?=and )", ""),
        (rf"{PARTICLE}*{NAME_WORD}(?=,? et al\b)", ""),
        (rf"{_FAMILY}, {_DOTTED}(?=, {NAME_WORD} )", rf"{_WHOLE}{_ENDS}"),
        (rf"{_INVERTED}(?:(?<=\.)|{_ENDS})", rf"(?:{_INVERTED}(?=;|\.| \()|{_WHOLE}{_ENDS})"),
    )
]
_BETWEEN = re.compile(r"\s*(?:[,;，；、]\s*)?(?P<last>(?:and|und|&)\s+)?(?P<gap>(?:…|\. ?\. ?\.)\s*(?:& )?)?")
_OTHERS = re.compile(r"[\s,;，]*(?:[*_]?et\.? al\b\.?[*_]?|(?:and|&) (?:\d+ )?others|等)")
# `Claude E. Shannon. A theory of…` would also read as one "Claude E" with the title "Shannon".
_ONE_WHOLE_NAME = re.compile(
    rf"{NAME_WORD} (?:{CAPITAL}\.? ?){{1,2}}(?<=\. ){NAME_WORD}(?=\. (?!.*{YEAR}[\w ]*;)[^.:\d]* [a-z]+ )"
)
_CLOSED = re.compile(rf"[.,]? ?(?:\(?{YEAR}.*[^\W\d]{{2}}|[“\"‘])")


@dataclass(frozen=True)
class Byline:
    authors: tuple[Author, ...]
    cut_short: bool
    end: int
    closed: bool
    """Whether `and`, `et al.`, a year or a quotation mark shows that the list ends here."""


def read_byline(text: str) -> Byline | None:
    """The people named at the start of `text`, in whichever style explains them best."""
    if alone := _ONE_WHOLE_NAME.match(text):
        return Byline((parse_author(alone[0]),), False, alone.end(), False)
    readings = [byline for style in _STYLES if (byline := _read(text, *style))]
    return max(readings, key=_merit, default=None)


def _merit(byline: Byline) -> tuple[bool, int]:
    # "A. Smith, Deep Learning" also reads as two whole names, so length alone does not decide.
    return byline.closed, byline.end if byline.closed else 0


def _read(text: str, first: re.Pattern[str], others: re.Pattern[str]) -> Byline | None:
    name = first.match(text)
    if not name:
        return None
    names, end, joined, cut_short = [name[0]], name.end(), False, False
    while not cut_short:
        if rest := _OTHERS.match(text, end):
            end, cut_short = rest.end(), True
            break
        between = _BETWEEN.match(text, end)
        if not (between and between[0].strip() and (name := others.match(text, between.end()))):
            break
        if joined and not between["last"]:
            break
        # APA's ellipsis skips to the last author.
        names += [] if between["gap"] else [name[0]]
        end, joined, cut_short = name.end(), bool(between["last"]), bool(between["gap"])
    closed = joined or cut_short or bool(_CLOSED.match(text, end))
    return Byline(tuple(map(parse_author, names)), cut_short, end, closed)
