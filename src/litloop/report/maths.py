"""Telling honest maths from TeX that would read files, redefine things or break out of its formula."""

import re
from functools import cache
from importlib.resources import files
from xml.etree.ElementTree import Element

_LONGEST = 4_000
_PIECE = re.compile(
    r"\\(?P<edge>begin|end)\s*\{(?P<environment>[^{}]*)\}|\\(?P<word>[A-Za-z]+)|\\.|.", re.DOTALL
)
_ENVIRONMENTS = re.compile(r"[pbBvV]?matrix|smallmatrix|cases|aligned|gathered|split|array")
_ESCAPES = frozenset(f"\\{sign}" for sign in ",;:! {}|%&#$_\\")
_ARGUMENTS = {"msqrt": 1, "msubsup": 3} | dict.fromkeys(
    ("mfrac", "mroot", "msub", "msup", "mover", "munder"), 2
)
_PAIRS = {"{": "}", "\\left": "\\right"}


@cache
def commands() -> frozenset[str]:
    """Those of LaTeX, amsmath and amssymb that do nothing but set symbols."""
    return frozenset(files(__package__).joinpath("maths.txt").read_text(encoding="utf-8").split())


def read_formula(tex: str) -> Element | None:
    """The formula as MathML, or None if it is to be shown as the text that it is."""
    if not tex.strip() or len(tex) > _LONGEST or "^^" in tex or re.search(r"\n\s*\n", tex):
        return None
    if not _is_plain(tex):
        return None
    from latex2mathml.converter import convert_to_element

    try:
        formula = convert_to_element(re.sub(r"\{(?:aligned|gathered)\}", "{split}", tex))
    except Exception:  # noqa: BLE001 - the library's syntax errors share no base class
        return None
    # The converter lets a command go without its arguments, and LaTeX would stop there.
    return formula if all(len(part) >= _ARGUMENTS.get(part.tag, 0) for part in formula.iter()) else None


def _is_plain(tex: str) -> bool:
    awaited: list[str] = []
    for piece in _PIECE.finditer(tex):
        token = f"\\{piece['edge']} {piece['environment']}" if piece["edge"] else piece[0]
        if not _is_allowed(piece, awaited):
            return False
        if piece["edge"] == "begin" or token in _PAIRS:
            awaited.append(_PAIRS.get(token) or f"\\end {piece['environment']}")
        elif (piece["edge"] or token in _PAIRS.values()) and (not awaited or awaited.pop() != token):
            return False
    return not awaited


def _is_allowed(piece: re.Match[str], awaited: list[str]) -> bool:
    if piece["edge"]:
        return bool(_ENVIRONMENTS.fullmatch(piece["environment"]))
    if piece["word"]:
        return piece["word"] in commands() or piece[0] in ("\\left", "\\right")
    if piece[0] == "&":
        return bool(awaited) and awaited[-1].startswith("\\end")
    return piece[0] in _ESCAPES or not (piece[0][0] in "\\%#$" or (piece[0] < " " and not piece[0].isspace()))
