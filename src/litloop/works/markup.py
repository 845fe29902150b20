"""Plain text from the HTML and JATS that databases leave in titles and abstracts."""

import html
import re

# It stops at the next opening, or many unclosed ones would each be followed to the end of the text.
COMMENT = r"<!--(?:(?!<!--)(?s:.))*?-->"

_BLOCKS = (
    "abstract|blockquote|body|br|break|caption|dd|def|disp-formula|disp-quote|div|dl|dt|fig|h[1-6]|hr|label|"
    "li|list|list-item|ol|p|para|sec|section|table|table-wrap|tbody|td|th|thead|title|tr|ul|abstracttext"
)
_INLINE = (
    "a|alternatives|b|bold|cite|code|em|email|ext-link|font|formula|graphic|i|img|inf|inline-formula|"
    "inline-graphic|it|italic|math|mfrac|m[ino]|monospace|mrow|msqrt|msub|msubsup|msup|mtext|named-content|"
    "sc|scp|small|span|strong|styled-content|sub|sup|tex|tex-math|tt|u|underline|uri|xref"
)
_ATTRIBUTES = r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>"""
# Only known tags go, so that "p<0.05 and n>30" and "List<T>" stay as written.
_BLOCK_TAG = re.compile(rf"</?(?:[a-z]+:)?(?:{_BLOCKS}){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(
    rf"</?(?:[a-z]+:[a-z][\w-]*|{_INLINE}){_ATTRIBUTES}|<!\[CDATA\[|\]\]>", re.IGNORECASE
)
_UNSEEN = re.compile(
    rf"{COMMENT}|<((?:mml:)?annotation|script|style)\b[^<>]*>[^<]*</\1>"
    r"|^\s*<((?:jats:)?title|h[1-6])>\s*(?:abstract|summary)[.:]?\s*</\2>",
    re.IGNORECASE,
)
# With its semicolon only: html.unescape alone reads "R&D&section" as "R&D§ion".
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")


def plain_text(text: str) -> str:
    """Without tags, with entities decoded (also those escaped twice), on one line."""
    if "<" in text:
        text = _without_tags(text)
    if "&" in text:
        text = _without_tags(_ENTITY.sub(_character, text))
    return " ".join(text.split())


def _without_tags(text: str) -> str:
    return _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", _UNSEEN.sub("", text)))


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]};")
    return character if len(character) <= 2 else f"&{entity[1]};"
