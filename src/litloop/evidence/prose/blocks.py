"""The blocks of a Markdown text, and where their words stand in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

Kind = Literal["paragraph", "heading", "header", "row", "code"]

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n(?=[\w#\"'-][^\n]*:).*?\n(?:---|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.S)
_FOOTNOTE = re.compile(r"\[\^([^\]\s]+)\]:")
_LINK_DEFINITION = re.compile(r"""\[[^\]^]+\]:\s*<?(?:\w+:|[./#])\S*(?:\s+["'(].*["')])?\s*""")
_PANDOC_FENCE = re.compile(r":{3,}.*")
_CELL_WALL = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True)
class Block:
    kind: Kind
    start: int
    text: str
    """As long as the source that it covers, with list bullets and `>` signs turned into spaces."""
    level: int = 0
    """Of a heading."""
    quoted: int | None = None
    """Where the block quote that holds it begins, as a line index."""
    footnote: str | None = None


def read_blocks(markdown: str, *, strict: bool) -> Iterator[Block]:
    """With `strict`, front matter and link definitions count as text, as some viewers show them."""
    if not strict:
        markdown = _FRONT_MATTER.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), markdown)
    return _Reader(markdown, strict).blocks()


def cells(row: str) -> list[str]:
    return _CELL_WALL.split(row)


@cache
def _parser() -> MarkdownIt:
    # Without "reference", a footnote or a line such as `[1]: Reed` stays a paragraph and is not dropped.
    parser = MarkdownIt("commonmark", {"maxNesting": 200}).enable("table")
    return parser.disable(["inline", "text_join", "reference"])


class _Reader:
    def __init__(self, markdown: str, strict: bool) -> None:
        self._source = markdown
        self._strict = strict
        self._lines = [(line.start(), line[1]) for line in _LINE.finditer(markdown)]
        self._quotes: list[int] = []
        self._footnote: str | None = None
        self._columns = 0

    def blocks(self) -> Iterator[Block]:
        tokens = _parser().parse(self._source.replace("\0", " "))
        for index, token in enumerate(tokens):
            first = token.map[0] if token.map else 0
            match token.type:
                case "blockquote_open":
                    self._quotes.append(first)
                case "blockquote_close":
                    self._quotes.pop()
                case "heading_open":
                    self._footnote = None
                    yield from self._block(
                        "heading", self._place(tokens[index + 1], first), int(token.tag[1])
                    )
                case "paragraph_open" | "html_block":
                    self._footnote = None
                    yield from self._paragraphs(self._place(tokens[index + (token.nesting == 1)], first))
                case "tr_open":
                    yield from self._row(first, tokens[index + 1].type == "th_open")
                case "code_block" if self._footnote:
                    yield from self._paragraphs(self._place(token, first))
                case "fence" | "code_block":
                    for line in self._place(token, first + (token.type == "fence")):
                        yield from self._block("code", [line])

    def _place(self, token: Token, first: int) -> list[tuple[int, str]]:
        """Each line of the token's content, with its offset."""
        lines = zip(
            self._lines[first : first + token.content.count("\n") + 1],
            token.content.split("\n"),
            strict=False,
        )
        placed = [(start, line, content.strip()) for (start, line), content in lines]
        return [(start + max(line.rfind(words), 0), words) for start, line, words in placed if words]

    def _paragraphs(self, lines: list[tuple[int, str]]) -> Iterator[Block]:
        run: list[tuple[int, str]] = []
        for start, words in lines:
            if footnote := _FOOTNOTE.match(words):
                yield from self._block("paragraph", run)
                self._footnote = footnote[1]
                run = [(start + footnote.end(), words[footnote.end() :])]
            elif self._strict or not (_LINK_DEFINITION.fullmatch(words) or _PANDOC_FENCE.fullmatch(words)):
                run.append((start, words))
        yield from self._block("paragraph", run)

    def _row(self, index: int, is_header: bool) -> Iterator[Block]:
        start, line = self._lines[index]
        row = line.lstrip("> \t").removeprefix("|")
        if is_header:
            self._columns = len(cells(row.rstrip().removesuffix("|")))
        # Viewers drop the cells beyond the header's, so nothing in them may count as a citation.
        shown = "|".join(cells(row)[: self._columns])
        yield from self._block("header" if is_header else "row", [(start + len(line) - len(row), shown)])

    def _block(self, kind: Kind, lines: list[tuple[int, str]], level: int = 0) -> Iterator[Block]:
        if not lines:
            return
        start = end = lines[0][0]
        pieces = []
        for offset, words in lines:
            pieces += ["\n".ljust(offset - end) if offset > end else "", words]
            end = offset + len(words)
        yield Block(kind, start, "".join(pieces), level, next(iter(self._quotes), None), self._footnote)
