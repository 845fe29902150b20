"""Text and Markdown files as papers."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from litloop.errors import InputError
from litloop.library.papers.characters import clean
from litloop.library.papers.paper import Paper
from litloop.library.papers.references import find_references, is_heading
from litloop.works.identifiers import parse_doi
from litloop.works.markup import plain_text
from litloop.works.names import parse_author, parse_authors
from litloop.works.record import Author, Work
from litloop.works.text import Text

_REPORT_MARK = "<!-- litloop report"
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_DOI_LINE = re.compile(r"(?i)(?:doi:? ?|https?://(?:dx\.)?doi\.org/)+10\.\S+")
_SECTION = re.compile(
    r"(?i)[\d. ]*(?:abstract|summary|introduction|background|notes|methods|results|摘要|引言):?"
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_MAX_TITLE = 250

_Block = tuple[int, str]
"""A heading's level, or 0 for anything else, and the text."""


def read_plain(content: str, origin: str, *, markdown: bool) -> Paper:
    if "\0" in content:
        raise InputError(
            f"{origin} is not plain text. Save it as UTF-8, or name its encoding with --encoding."
        )
    content = clean(_COLOUR_CODE.sub("", content).replace("\f", "\n")).strip()
    if content.startswith(_REPORT_MARK):
        raise InputError(
            f"{origin} is a litloop report, which is never evidence. Add the papers that it cites."
        )
    fields, content = _front_matter(content)
    blocks = (
        list(_markdown_blocks(content)) if markdown else [(0, line.strip()) for line in content.split("\n")]
    )
    blocks, references = _without_references(blocks)
    body = re.sub(r"\n{3,}", "\n\n", ("\n\n" if markdown else "\n").join(text for _, text in blocks)).strip()
    if not any(map(str.isalnum, body)):
        raise InputError(f"{origin} has no text to quote from. Check that it is the right file.")
    year = re.search(r"\b(?:1[5-9]|20)\d\d\b", _scalar(fields.get("year") or fields.get("date")))
    doi_lines = (line for line in body[:1500].split("\n") if _DOI_LINE.fullmatch(line))
    work = Work(
        title=_scalar(fields.get("title")) or _title(blocks) or PurePath(origin).stem,
        authors=_authors(fields.get("author") or fields.get("authors")),
        year=int(year[0]) if year else None,
        doi=parse_doi(_scalar(fields.get("doi")) or next(doi_lines, "")),
    )
    return Paper(work, Text(pages=(body,), origin=origin, references=references), references)


def _front_matter(content: str) -> tuple[dict[str, Any], str]:
    found = _FRONT_MATTER.match(content)
    if not found:
        return {}, content
    try:
        fields = yaml.load(found[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        # People write `title: Milk: a review`, which YAML forbids.
        fields = {key: value.strip("\"' ") for key, value in re.findall(r"(?m)^(\w+): (.*)", found[1])}
    if not (fields and isinstance(fields, dict)):
        return {}, content
    return {str(key).lower(): value for key, value in fields.items()}, content[found.end() :]


def _scalar(value: object) -> str:
    return " ".join(clean(value).split()) if isinstance(value, str) else ""


def _authors(value: object) -> tuple[Author, ...]:
    if not isinstance(value, list):
        return parse_authors(_scalar(value))
    names = (_scalar(item.get("name") if isinstance(item, dict) else item) for item in value)
    return tuple(parse_author(name) for name in names if name)


def _markdown_blocks(content: str) -> Iterator[_Block]:
    level, row = 0, None
    for token in MarkdownIt("commonmark").enable("table").parse(content):
        if token.type in ("heading_open", "heading_close"):
            level = int(token.tag[1]) if token.nesting > 0 else 0
        elif token.type == "tr_open":
            row = list[str]()
        elif token.type == "tr_close":
            yield 0, " | ".join(row or ())
            row = None
        elif token.type == "inline" and row is not None:
            row.append(_inline_text(token))
        elif token.type == "inline":
            yield level, _inline_text(token)
        elif token.type in ("fence", "code_block"):
            yield 0, token.content.strip()
        elif token.type == "html_block":
            yield 0, plain_text(token.content)


def _inline_text(inline: Token) -> str:
    parts = [""]
    for token in inline.children or ():
        if token.type in ("text", "code_inline") and token.content:
            parts.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type.startswith("em_") or token.type == "html_inline":
            parts.append("\0")
    # Markup between digits must not weld them together: 2*3*4, or 10<sup>6</sup>.
    return clean(re.sub(r"(?<=\d)\0+(?=\d)", " ", "".join(parts))).strip()


def _without_references(blocks: list[_Block]) -> tuple[list[_Block], str]:
    kept: list[_Block] = []
    references: list[str] = []
    section = 0
    for level, text in blocks:
        if level and (not section or level <= section):
            section = level if is_heading(text) else 0
        if not section:
            kept.append((level, text))
        elif not level:
            references.append(text)
    # Lists that no Markdown heading announces are found as they are in print.
    filled = [index for index, (_, text) in enumerate(kept) if text]
    headings, entries = find_references(
        [kept[i][1] for i in filled], [2 if kept[i][0] else 1 for i in filled]
    )
    cut = {filled[index] for index in (*headings, *entries)}
    references += [kept[filled[index]][1] for index in entries]
    return [block for index, block in enumerate(kept) if index not in cut], "\n".join(references)


def _title(blocks: list[_Block]) -> str:
    """The first heading, or else a first line that is not the start of a paragraph."""
    first, _, rest = "\n".join(text for _, text in blocks[:50]).strip().partition("\n")
    heading = next((text for level, text in blocks if level), "")
    if heading and not _SECTION.fullmatch(heading):
        return " ".join(heading.split())
    first = re.sub(r"(?i)^(?:title|标题|题目) ?[:：] ?|^#+ ", "", first)
    prose = first.endswith((".", "。", ",", "，")) or rest[:1].islower()
    usable = len(first) <= _MAX_TITLE and not (
        prose or _SECTION.fullmatch(first) or _DOI_LINE.fullmatch(first)
    )
    return " ".join(first.split()) if usable and any(map(str.isalpha, first)) else ""
