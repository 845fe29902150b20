"""Where sentences end, in English and Chinese."""

import re
from collections.abc import Iterator, Sequence

from litloop.evidence.prose.quotations import Span
from litloop.works.script import CJK

_STOP = re.compile(r"""(?:[.!?]+|(?P<wide>[。！？]+|．(?!\d)))["'”’»」』)）\0]*""")
_NEVER_LAST = frozenset(
    "approx ca cf ch chap dr e.g eg eq eqn eqs fig figs i.e ie incl mr mrs ms p pp prof ref refs "  # noqa: SIM905
    "sec sect st suppl tab viz vol vs".split()
)
_SOMETIMES_LAST = frozenset("al co corp etc inc jr ltd no nos resp sp spp subsp var".split())  # noqa: SIM905
_OPENER = re.compile(
    r"(?:A|An|The|This|That|These|Those|It|Its|In|On|At|For|We|Our|They|Their|There|However|But|Yet|Thus|"
    rf"By|As|If|When|While|Both|No|Most|Some|Such|Other|Another|Although|After|Moreover)\b(?!\.)|[{CJK}]"
)
_LAST_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|\.)*$")
_NEXT_WORD = re.compile(r"""[\s\0"'“‘(\[]*([^\s\0]*)""")
_SPACE = re.compile(r"[\s\0]*")
_TRAILER = re.compile(r"[\s\0]*(?:\[\^[^\]\s]+\]|\(pp?\.[\s\d,–-]+\)|[(（](?:computed|计算值)[)）])")
_VERB_FOLLOWS = re.compile(r"[\s\0]*(?:[a-z]+[\s,]|指出|发现|认为|提出|报道|报告|表明|显示|的|等)")
_CJK = re.compile(f"[{CJK}]")


def split_sentences(
    text: str, unbroken: Sequence[Span] = (), citations: Sequence[Span] = ()
) -> Iterator[Span]:
    """No sentence ends inside an `unbroken` span. A citation after the full stop joins its sentence."""
    inside = bytearray(len(text) + 1)
    for first, last in (*unbroken, *citations):
        inside[first + 1 : last] = b"\1" * (last - first - 1)
    citation_ends = dict(citations)
    start = 0
    for stop in _STOP.finditer(text):
        if stop.start() < start or inside[stop.end()]:
            continue
        end = _after_trailers(text, stop.end(), citation_ends)
        if _ends_sentence(text, stop, end):
            yield from trimmed(text, start, end)
            start = end
    yield from trimmed(text, start, len(text))


def _after_trailers(text: str, end: int, citation_ends: dict[int, int]) -> int:
    while True:
        following = space.end() if (space := _SPACE.match(text, end)) else end
        if trailer := _TRAILER.match(text, end):
            end = trailer.end()
        elif following in citation_ends and not _is_subject(text, end, following, citation_ends[following]):
            end = citation_ends[following]
        else:
            return end


def _is_subject(text: str, stop: int, start: int, end: int) -> bool:
    """Whether a citation after a full stop begins the next sentence, as in `[@reed2020] found`."""
    return (
        bool(_VERB_FOLLOWS.match(text, end))
        and (start > stop or text[stop - 1] != ".")
        and text[stop - 1] not in '"”’」』'
    )


def _ends_sentence(text: str, stop: re.Match[str], end: int) -> bool:
    after = text[end : end + 1]
    if after and after in ".,;:。，；：、":
        return False
    if stop["wide"]:
        # Chinese carries on after a quoted full stop more often than not, unless the citation has come.
        return (
            stop[0].strip("\0")[-1] not in '"”」』' or end > stop.end() or not _VERB_FOLLOWS.match(text, end)
        )
    if after and not after.isspace() and not _CJK.match(after):
        return False
    upcoming = _NEXT_WORD.match(text, end)
    following = upcoming[1] if upcoming else ""
    last = _LAST_WORD.search(text[max(stop.start() - 12, 0) : stop.start()])
    word = last[0] if last and stop[0].strip("\0") == "." and end == stop.end() else ""
    if word.lower() in _NEVER_LAST and not (word.isupper() or word == "ms"):
        return False
    if (
        word.lower() in _SOMETIMES_LAST
        or "." in word
        or (len(word) == 1 and word.isupper())
        or stop[0].startswith("..")
    ):
        return bool(_OPENER.match(following))
    is_plain_word = following.rstrip(".,;:").isalpha() and following.islower()
    return not is_plain_word or (text[stop.start() - 1 : stop.start()] == "]")


def trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    """The stretch without the space around it, unless nothing of it is seen."""
    piece = text[start:end]
    if piece.replace("\0", "").strip():
        yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
