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
# Old TeX fonts keep their ligatures at control codes, and Word keeps the Symbol font in the private area.
_LIGATURE_CODES = {
    "\x0b": "ff",
    "\x0c": "fi",
    "\x0e": "ffi",
    "\x1b": "ff",
    "\x1c": "fi",
    "\x1d": "fl",
    "\x1e": "ffi",
}
_CODED_LIGATURE = re.compile(f"[{''.join(_LIGATURE_CODES)}](?=[a-z]{{2}})|(?<=[a-z]{{2}})[\x0b\x1b]")
_SYMBOL_FONT = {
    0xF000 + ord(code): sign for code, sign in zip("abgdm-<>=±£³´°·", "αβγδμ−<>=±≤≥×°•", strict=True)
}
_UNNAMED_SIGN = re.compile(r"(?<=\d)[\x00-\x1f\x7f-\x9f\xad\ud800-\udfff]+(?=\d)")


def clean(text: str) -> str:
    """Without control characters, lone surrogates or ligatures. Line breaks stay."""
    if text.isascii() and text.isprintable():
        return text
    text = _INVISIBLE.sub("", _SPACES.sub(" ", text))
    return unicodedata.normalize("NFC", _VARIANTS.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text))


def clean_print(text: str) -> str:
    """`clean`, after undoing what the fonts of a PDF do to characters."""
    if text.isascii() and text.isprintable():
        return text
    text = _CODED_LIGATURE.sub(lambda found: _LIGATURE_CODES[found[0]], text.translate(_SYMBOL_FONT))
    # A sign that the font does not name must not weld two numbers into one.
    text = _UNNAMED_SIGN.sub(" ", text)
    return _LOOSE_ACCENT.sub(_composed, clean(text))


def _composed(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _MARKS[found[1]])
    return letter if len(letter) == 1 else found[0]
