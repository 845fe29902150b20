"""Rules for reading a report's Markdown that the page and the exports share."""

import re
from collections.abc import Iterable, Mapping, Sequence

from markdown_it import MarkdownIt

from litloop.evidence.prose.pandoc import Citation, IsKey, cite, find_citations
from litloop.works.markup import COMMENT
from litloop.works.record import Work

MATHS = (
    r"\$\$[^$]{1,4000}\$\$|\$(?![\s$])(?:[^$\n](?!\[@)){1,1000}?(?<![\s\\])\$(?!\d)|\\\((?s:.{1,500}?)\\\)"
    # Within a line, these are the brackets that litloop escapes.
    r"|\\\[\n(?s:.{1,4000}?)\\\]"
)
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")

_BOLD_OR_QUOTED = re.compile(r"(?<!\\)\*\*|(?<=\n)>")
_PARSER = MarkdownIt("commonmark", {"html": False})
_CELL_WALL = re.compile(r"\s*(?<!\\)\|\s*")
_NOT_PROSE = re.compile(
    rf"^ {{0,3}}(```+|~~~+)(?s:.*?)(?:^ {{0,3}}\1|\Z)|(`+)[^`]+?\2|{MATHS}|\\[\\$\[\]]"
    r"|\]\([^()\s]*\)|\w+://[!-;=?-Z^-~]+",
    re.MULTILINE,
)
_COMMENT = re.compile(
    rf"^ {{0,3}}(```+|~~~+)(?s:.*?)(?:^ {{0,3}}\1|\Z)|(`+)[^`]+?\2|\\.|(?P<comment>{COMMENT})", re.MULTILINE
)


def is_safe_link(address: str) -> bool:
    return address.lower().startswith(("http://", "https://", "mailto:", "#"))


def blank_comments(markdown: str) -> str:
    """With raw HTML off, a comment would be printed. Offsets stay true."""
    return _COMMENT.sub(lambda found: " " * len(found[0]) if found["comment"] else found[0], markdown)


def citations_in(markdown: str, is_key: IsKey) -> list[Citation]:
    prose = _NOT_PROSE.sub(lambda found: "\x01" * len(found[0]), markdown)
    return [c for c in find_citations(prose, is_key) if "\n\n" not in markdown[c.start : c.end]]


def with_dollar_maths(markdown: str) -> str:
    """Models often delimit formulas as LaTeX does."""

    def respelled(found: re.Match[str]) -> str:
        sign = {"\\(": "$", "\\[": "$$"}.get(found[0][:2]) if len(found[0]) > 2 else None
        return f"{sign}{found[0][2:-2].strip()}{sign}" if sign else found[0]

    return _NOT_PROSE.sub(respelled, markdown)


def cite_bare_keys(text: str, keys: Iterable[str]) -> str:
    """Survey files may name a work by its key alone."""
    for key in keys:
        alone = rf"(?<![A-Za-z0-9_@{{/:.-])[`\[]?{re.escape(key)}(?![A-Za-z0-9_/-]|\.\w)(?:`|\](?!\())?"
        text = re.sub(alone, f"[{cite(key)}]".replace("\\", r"\\"), text)
    return text


def page_list(pages: Sequence[range]) -> str:
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in pages)


def one_line(sentence: str) -> str:
    """A sentence or table row, out of its block and of any bold type, which may reach beyond it."""
    return _CELL_WALL.sub(" · ", " ".join(_BOLD_OR_QUOTED.sub("", sentence).split())).strip(" ·")


def plain_words(sentence: str, works: Mapping[str, Work]) -> str:
    """Without markup, and without citations other than those that stand for the authors."""
    text = one_line(sentence)
    for citation in reversed(citations_in(text, works.__contains__)):
        before, key = text[: citation.start], citation.cites[0].key
        name = (works[key].byline if key in works else "") or key
        text = (before + name if citation.narrative else before.rstrip()) + text[citation.end :]
    (line,) = _PARSER.parseInline(text)
    return "".join(token.content for token in line.children or ()).strip(" ·")
