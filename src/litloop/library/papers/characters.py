"""Characters as a reader sees them, from the ones that files hold."""

import re
import unicodedata

BREAK = "\ufffe"
"""What pdfium puts for a hyphen that ends a line."""

_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_SPACES = re.compile("[\t\xa0\u2000-\u200a\u2028\u2029\u202f\u205f]")
# Ligatures, mathematical letters, and the radicals that some fonts give for Chinese characters.
_VARIANTS = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5\uf900-\ufaff\U0001d400-\U0001d7ff]")
# TeX sets an accent as a character of its own, before the letter.
_MARKS = {"¨": "\u0308", "´": "\u0301", "ˇ": "\u030c", "˘": "\u0306", "˚": "\u030a", "˜": "\u0303"}
_LOOSE_ACCENT = re.compile(f"(?: (?=. [a-zı]))?([{''.join(_MARKS)}]) ?([aeiouAEIOUıcszrngCSZ])")


def clean(text: str) -> str:
    """Without control characters, lone surrogates or ligatures. Line breaks stay."""
    if text.isascii() and text.isprintable():
        return text
    text = _INVISIBLE.sub("", _SPACES.sub(" ", text))
    return unicodedata.normalize("NFC", _VARIANTS.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text))


def attach_accents(text: str) -> str:
    """`M¨uller` as `Müller`."""
    return text if text.isascii() else _LOOSE_ACCENT.sub(_composed, text)


def _composed(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _MARKS[found[1]])
    return letter if len(letter) == 1 else found[0]
