"""What a reader sees of a block, kept at the source's length so that offsets hold."""

import html
import re
from dataclasses import dataclass

from litloop.works.markup import COMMENT

HIDDEN = "\0"
"""Stands for a character of markup."""
LITERAL = "\x01"
"""Stands for a character of code, maths or an address, where prose rules do not apply."""

_PIECE = re.compile(
    rf"(?P<comment>{COMMENT})"
    r"|(?<!`)(?P<ticks>`+)(?!`)(?P<code>(?s:.{1,2000}?))(?<!`)(?P=ticks)(?!`)"
    r"|(?P<maths>\$\$[^$]+\$\$|\$(?![\s$])(?:[^$\n](?!\[@))+?(?<![\s\\])\$(?!\d)|\\\((?s:.{1,500}?)\\\))"
    r"|(?P<escape>\\[!-/:-@\[-`{-~])"
    r"|(?P<address><?https?://[!#-;=?-Z\\^-~]*[A-Za-z0-9_/=]>?)"
    r"|(?<=\])(?P<target>\((?:\w+:|[./#<]|www\.|[\w/-]+\.[a-z]{2,4}\b)(?:[^()\s]|\([^()\s]*\))*(?:\s+\"[^\"]*\")?\))"
    r"|(?P<tag></?(?P<name>[A-Za-z][A-Za-z0-9]*)(?:\s+[\w-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s>]+))*\s*/?>)"
    r"|(?P<entity>&#?\w{1,30};)"
    r"|(?P<unseen>[\u00ad\u200b-\u200f\u2060\ufeff]+|\{#[\w:. =-]+\}"
    r"|(?<!\d)\*+(?=\S)|(?<=\S)\*+(?!\d)|\*\*+|~~|(?<![\w@])_+(?=\S)|(?<=\S)_+(?!\w))"
)
_INLINE_TAGS = {"a", "b", "code", "del", "em", "i", "ins", "mark", "s", "small", "span", "strong", "sub", "u"}
_MATHS_MARKUP = re.compile(r"\$|\\[(),;! ]|\\(?=%)|\\(?:text|math)\w*|[{}]")
_MATHS_SIGNS = {
    "times": "×",
    "pm": "±",
    "leq": "≤",
    "le": "≤",
    "geq": "≥",
    "ge": "≥",
    "approx": "≈",
    "sim": "~",
    "mu": "μ",
}
_MATHS_SIGN = re.compile(rf"\\({'|'.join(_MATHS_SIGNS)})(?![a-z])")


@dataclass(frozen=True)
class View:
    seen: str
    """Markup is `HIDDEN`; code, maths and addresses keep their content."""
    prose: str
    """The same, with code, maths and addresses `LITERAL`."""
    links: tuple[tuple[int, str], ...] = ()
    """Each address, with its offset."""


def view(text: str) -> View:
    seen, prose, links, position = [], [], [], 0
    for match in _PIECE.finditer(text):
        shown, is_literal = _shown(match)
        shown = shown.ljust(len(match[0]), HIDDEN)[: len(match[0])]
        seen += [text[position : match.start()], shown]
        prose += [text[position : match.start()], LITERAL * len(shown) if is_literal else shown]
        position = match.end()
        if match["address"] or (match["target"] and "//" in match[0]):
            links.append((match.start(), match[0].strip("<>").removeprefix("(")))
    return View("".join(seen) + text[position:], "".join(prose) + text[position:], tuple(links))


def _shown(match: re.Match[str]) -> tuple[str, bool]:
    if match["code"]:
        return HIDDEN * len(match["ticks"]) + match["code"], True
    if match["maths"]:
        return _MATHS_MARKUP.sub("", _MATHS_SIGN.sub(lambda sign: _MATHS_SIGNS[sign[1]], match[0])), True
    if match["escape"]:
        return match[0][1], match[0][1] == "@"
    if match["entity"]:
        return html.unescape(match[0]), False
    if match["tag"]:
        return _tag(match["name"].lower(), closing=match[0].startswith("</")), False
    return (match[0], True) if match["address"] else ("", False)


def _tag(name: str, *, closing: bool) -> str:
    if name in ("q", "blockquote"):
        return "”" if closing else "“"
    if name == "sup":
        return "" if closing else "^"
    return "" if name in _INLINE_TAGS else " "


def tidy(text: str) -> str:
    """A stretch of a view as running text."""
    return " ".join(text.replace(HIDDEN, "").replace(LITERAL, " ").split())
