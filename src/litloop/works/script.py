"""Facts about writing systems that matching, indexing and quoting share."""

import re
import unicodedata
from collections import Counter

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
"""Character-class ranges of the scripts that put no spaces between words."""

_CJK_CHARACTER = re.compile(f"[{CJK}]")
_OTHER_WORD = re.compile(rf"[^\W\d_{CJK}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def count_cjk(text: str) -> int:
    return len(_CJK_CHARACTER.findall(text))


def mostly_cjk(text: str) -> bool:
    """Whether the prose is Chinese or Japanese, however many English terms it borrows."""
    return count_cjk(text) > len(_OTHER_WORD.findall(text))


def fold(text: str) -> str:
    """Without case, accents or ligatures."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().translate(_UNDECOMPOSED)


def script_of(text: str) -> str:
    """The writing system of most of the letters: `LATIN`, `CJK`, `CYRILLIC`, `HANGUL` and so on."""
    if text.isascii():
        return "LATIN"
    if mostly_cjk(text):
        return "CJK"
    scripts: Counter[str] = Counter()
    for letter, count in Counter(filter(str.isalpha, fold(text[:1000]))).items():
        scripts[unicodedata.name(letter, "").partition(" ")[0]] += count
    return max(sorted(scripts), key=scripts.__getitem__, default="LATIN")


def word_set(listing: str) -> frozenset[str]:
    """A table of words, written as running text."""
    return frozenset(listing.split())
