"""Comparing titles, which databases spell, annotate and cut short in their own ways."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel

from litloop.works.markup import plain_text
from litloop.works.script import CJK, fold, script_of, word_set


class Likeness(IntEnum):
    """How alike two titles are, in rising order."""

    RELATED = 0
    """One is an erratum, comment or review of the other, or they are numbered parts of a series."""
    DIFFERENT = 1
    UNKNOWN = 2
    """One is missing, or they are in different scripts."""
    SIMILAR = 3
    """A few words differ."""
    SHORTENED = 4
    """One is the other without its subtitle or its end."""
    RESPELLED = 5
    SAME = 6


FILLER = word_set("a an and are as at by for from in is of on or the to with")
_GREEK = {code: unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}
_NUMERALS = {
    word: str(number)
    for words in ("i ii iii iv v vi vii viii ix x", "one two three four five six seven eight nine ten")
    for number, word in enumerate(words.split(), 1)
} | {word: str(number) for number, word in enumerate("一二三四五六七八九十", 1)}
_WORD = re.compile(rf"[{CJK}]|\d+|[^\W\d_{CJK}]+|(?<=\w)[+#]+")
_SUBTITLE = re.compile(r"[:?!.]\s|\s[-–—]+\s|--|[—:(\[]")
_ROLES = {
    "correction": r"errat(?:um|a)|corrigend(?:um|a)|(?:author |publisher )?corrections?|addendum|更正|勘误",
    "retraction": r"(?:notice of )?retraction(?: note| notice)?|(?:editorial )?expression of concern|撤稿",
    "reply": r"(?:authors?'?s?'? |in |a )?(?:reply|response|rejoinder)",
    "comment": r"(?:a |invited |editorial )?comment(?:s|ary)?|re|letter(?: to the editor)?|discussion",
    "review": r"book review|review of|书评",
    "supplement": r"supplement(?:ary|al) \w+|data from|faculty opinions recommendation of",
}
_ROLE = "|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items())
_OPENING_ROLE = re.compile(rf"\W*(?:{_ROLE})(?: (?:to|on|for|of|regarding))?\s*(?:[:\"“‘'«《]|[.-] )")
_CLOSING_ROLE = re.compile(rf"(?:[:.?(\[]|\s[-–—]|--)\s*(?:{_ROLE})\W*$")
# Web of Science and Embase title an erratum with the original's title and its reference.
_REFERENCE = re.compile(
    r"\(vol\.? \d+, (?:pg|art).*|\([^()]*(?:[a-z]|\([a-z ]+\)) \((?:19|20)\d\d\),? \(?\d.*"
)
_ANY_ROLE = re.compile(rf"\b(?:{_ROLE})\b")
_LATER_NOTICE = re.compile(r"(?<=.)\[(?:erratum (?:appears )?in|(?:re)?published|reprint|retraction in)\b.*")
# What else a database adds to a title: language, reference count, a retraction mark.
_ANNOTATION = re.compile(
    r"(?:(?<=[.?\]])\s*\[[^][]{1,40}\]\.?)+$|\s\[(?:[a-z]+(?:, [a-z]+)*|\d+(?: refs)?)\]\.?$"
    r"|^(?:retracted(?: article)?|withdrawn)\s*:|\(retracted article\b.*|\((?:review|author's transl)\)"
)
_SEQUEL = re.compile(
    r"\b(?:part|vol|volume) (?:\d|[a-d]\b)|^[1-9](?! (?:year|month|week|day|case|d\b))\b|^[上中下续]$"
    r"|\bedition\b|\bpp \d|\d pp\b|\bisbn\b"
)
_CJK_GAP = re.compile(rf"(?<=[{CJK}]) ")
_SPELLING = re.compile(r"(?<=[a-z]{2})s$|[ao](?=e)|(?<=o)u|(?<=l)l")


@dataclass(frozen=True, slots=True)
class Title:
    """A title taken apart for comparing."""

    words: tuple[str, ...]
    key: str
    """The words run together, so that spacing and hyphens do not count."""
    parts: tuple[str, ...]
    """The keys of the main title and of each subtitle."""
    role: str
    """`correction`, `reply` and so on, if it answers another work."""


@lru_cache(maxsize=4096)
def read_title(text: str) -> Title:
    text = fold(plain_text(text[:1000]))
    if not text.isascii():
        text = text.translate(_GREEK).replace("’", "'")
    role, text = _role(text)
    parts = list(filter(None, map(_words, _SUBTITLE.split(text))))
    words = tuple(chain.from_iterable(parts))
    return Title(words, "".join(words), tuple(map("".join, parts)), role)


def compare_titles(a: str, b: str) -> Likeness:
    x, y = sorted((read_title(a), read_title(b)), key=lambda title: len(title.key))
    if not x.key:
        return Likeness.UNKNOWN
    if x.role != y.role:
        return Likeness.RELATED
    if x.key == y.key:
        return Likeness.SAME
    if script_of(a) != script_of(b) and x.key not in y.key:
        return Likeness.UNKNOWN
    close = fuzz.ratio(x.key, y.key) >= 70
    if not close and x.key not in y.key:
        return Likeness.DIFFERENT
    changes = _changes(x.words, y.words)
    if all(_respelled(old, new) for old, new in changes):
        return Likeness.RESPELLED
    if any(_tells_apart(old, new) for old, new in changes):
        return Likeness.RELATED
    if _shortened(x, y):
        return Likeness.SHORTENED
    return Likeness.SIMILAR if close or len(x.words) >= 4 else Likeness.DIFFERENT


def same_title(a: str, b: str) -> bool:
    """Whether the titles differ at most in spelling, or by a dropped subtitle."""
    return compare_titles(a, b) >= Likeness.SHORTENED


def only_words_added(a: str, b: str) -> bool:
    """Whether the titles differ by added or misspelt words, and by none that replaces another."""
    changes = _changes(read_title(a).words, read_title(b).words)
    return all(fuzz.ratio("".join(old), "".join(new)) >= 80 for old, new in changes if old and new)


def title_similarity(a: str, b: str) -> float:
    """From 0 to 1, for choosing the closest of several titles."""
    return fuzz.ratio(read_title(a).key, read_title(b).key) / 100


def _role(text: str) -> tuple[str, str]:
    """What the title says that it is to another work, and the title without that and without annotations."""
    role = ""
    if "[" in text or "(" in text or text.startswith(("retracted", "withdrawn")):
        text = _LATER_NOTICE.sub("", text)
        text, cites = _REFERENCE.subn("", text)
        role = "correction" if cites else ""
        if not _CLOSING_ROLE.search(text):
            text = _ANNOTATION.sub("", text)
    if marked := _OPENING_ROLE.match(text) or _CLOSING_ROLE.search(text, max(len(text) - 50, 0)):
        return marked.lastgroup or role, text[: marked.start()] + text[marked.end() :] or text
    return role, text


def _words(text: str) -> list[str]:
    return [_NUMERALS.get(word, word) for word in _WORD.findall(text) if word not in ("the", "and")]


def _changes(a: tuple[str, ...], b: tuple[str, ...]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The stretches of words in which two titles differ."""
    changes = []
    i = j = 0
    for block in Indel.opcodes(a, b).as_matching_blocks():
        if (i, j) != (block.a, block.b):
            changes.append((a[i : block.a], b[j : block.b]))
        i, j = block.a + block.size, block.b + block.size
    return changes


def _respelled(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    if "".join(old) == "".join(new):
        return True
    if len(old) == len(new) > 1:
        return all(_respelled((x,), (y,)) for x, y in zip(old, new, strict=True))
    if old and new and min(len("".join(old)), len("".join(new))) == 1:
        return False
    x, y = (
        "".join(_SPELLING.sub("", w).replace("z", "s") for w in ws if w not in FILLER) for ws in (old, new)
    )
    return x == y or (min(len(x), len(y)) >= 5 and (x + y).isalpha() and OSA.distance(x, y) == 1)


def _tells_apart(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Whether a change marks another part or edition, an answer, or a review that cites its book."""
    numbers = [[word for word in words if word.isdigit()] for words in (old, new)]
    if all(numbers):
        return numbers[0] != numbers[1]
    if any(_SEQUEL.search(" ".join(words)) for words in (old, new)):
        return True
    added = old + new
    return not (old and new) and len(added) <= 8 and bool(_ANY_ROLE.search(_CJK_GAP.sub("", " ".join(added))))


def _shortened(short: Title, long: Title) -> bool:
    if len(short.key.encode()) < 12:
        return short.key == long.parts[0]
    cuts = range(1, len(long.parts))
    if any(short.key in ("".join(long.parts[:cut]), "".join(long.parts[cut:])) for cut in cuts):
        return True
    return len(short.key) >= 60 and long.key.startswith(short.key)
