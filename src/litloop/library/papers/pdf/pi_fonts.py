"""Fonts that keep mathematical signs where others keep digits, so that `n=30` is extracted as `n530`."""

import re
from collections.abc import Callable

_SIGNS = dict(zip("1234569,.#$", "+−×÷=±′<>≤≥", strict=True))
_FONTS = {
    "MathematicalPi-One": _SIGNS,
    "GreekwithMathPi": _SIGNS,
    "AdvP7DA6": _SIGNS,
    "AdvP7DB7": {",": "~"},
}
_NAME = re.compile("|".join(_FONTS))
_SUSPECT = re.compile(f"[{''.join(_SIGNS)}]")


def is_used_in(pdf: bytes) -> bool:
    """Asking for the font of every digit is slow, so it is done only where such a font is named."""
    return any(name.encode() in pdf for name in _FONTS)


def restore_signs(text: str, font_at: Callable[[int], str]) -> str:
    """The text keeps its length."""

    def sign(found: re.Match[str]) -> str:
        font = _NAME.search(font_at(found.start()))
        return _FONTS[font[0]].get(found[0], found[0]) if font else found[0]

    return _SUSPECT.sub(sign, text)
