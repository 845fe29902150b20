"""A Markdown file as a flat list of entries, each of which knows what it stands under.

People mark a section with a heading, a bold line, a `Label:` or a table's column. Here those are all alike.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from litloop.workflows.loops.contracts.spellings import respelled
from litloop.workflows.loops.contracts.vocabulary import ANY_SECTION, TOTAL, Term, weight

Kind = Literal["heading", "paragraph", "item", "row", "quote", "code"]

_LABELLED = re.compile(
    r"(?:\*\*|__)(?P<bold>[^*_\n]{1,60}?)[:：.]?(?:\*\*|__)(?:\s*[:：—–-]\s*|\s+|$|(?<=[:：]..))"
    r"|(?P<plain>[^\W\d_][^:：`\"“|@\n]{0,40}?)\s*(?::(?:\s+|$)|：\s*)"
)
_LINE_ITEM = re.compile(r"\s*(?:\d+[、）]|[（(]\d+[)）]|[•·])\s*")
_BELOW_EVERY_HEADING = 7
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Entry:
    kind: Kind
    text: str
    """As written, without its bullet. A row's cells are joined by ` | `."""
    above: tuple[str, ...] = ()
    """The headings and list items that it stands under, without the file's title."""
    group: int = 0
    """Shared by the items of one list, and the rows of one table."""
    columns: tuple[tuple[str, str], ...] = ()
    """Of a row: each column's header and cell."""
    details: tuple["Entry", ...] = ()
    """Of a list item: what is nested in it."""

    @property
    def label(self) -> str:
        match = _LABELLED.match(self.text)
        return (match["bold"] or match["plain"]) if match and self.kind != "row" else ""

    @property
    def value(self) -> str:
        """The text after its label."""
        return _LABELLED.sub("", self.text, 1) if self.label else self.text

    @property
    def whole(self) -> str:
        return "\n".join([self.text, *(detail.whole for detail in self.details)])

    def cells(self, term: Term) -> list[str]:
        return [cell for header, cell in self.columns if term.is_in(header)]

    def is_under(self, term: Term) -> bool:
        return any(map(term.is_in, self.above))

    def flattened(self) -> Iterator["Entry"]:
        yield self
        for detail in self.details:
            yield from detail.flattened()


@dataclass
class Outline:
    title: str = ""
    entries: list[Entry] = field(default_factory=list)
    """The outermost ones."""

    @property
    def all(self) -> list[Entry]:
        return [each for entry in self.entries for each in entry.flattened()]

    def section(self, term: Term) -> list[Entry]:
        """The outermost entries that are filed under the term, without it where it is their label."""
        return [found for entry in self.entries for found in _filed(entry, term)]

    def has_section(self, term: Term) -> bool:
        """Whether the term names a section with some content."""
        entries = (each for entry in self.section(term) for each in entry.flattened())
        return sum(weight(entry.text) for entry in entries if entry.kind != "heading") >= 3

    def lack_of(self, term: Term, path: str) -> list[str]:
        if self.has_section(term):
            return []
        if any(term.is_in(entry.text if entry.kind == "heading" else entry.label) for entry in self.all):
            return [f"{path} has no content under {term.name}. Write at least a sentence there."]
        return [f"{path} lacks a section {term.name}. Add the heading, with content under it."]


def _filed(entry: Entry, term: Term) -> Iterator[Entry]:
    if entry.is_under(term):
        yield entry
    elif entry.kind == "row":
        (_, first), *others = entry.columns
        named = len(first) <= _LONGEST_LABEL and term.is_in(first)
        cells = [cell for _, cell in others] if named else entry.cells(term)
        yield from (replace(entry, text=cell, columns=()) for cell in cells)
    elif entry.kind != "heading" and term.is_in(entry.label) and entry.value:
        yield replace(entry, text=entry.value)
    else:
        for detail in entry.details:
            yield from _filed(detail, term)


def read_outline(markdown: str) -> Outline:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["inline", "text_join", "reference"])
    blocks = SyntaxTreeNode(parser.parse(respelled(markdown))).children
    levels = [block.tag for block in blocks if block.type == "heading"]
    outline, headings = Outline(), list[tuple[int, str]]()
    # A lone first-level heading is the title, which says nothing of what any one entry is.
    if blocks and blocks[0].tag == "h1" and levels.count("h1") == 1:
        outline.title = _words(blocks.pop(0))
        if _is_only_a_section_name(outline.title):
            headings.append((_BELOW_EVERY_HEADING, outline.title))
    for entry, level in (pair for block in blocks for pair in _with_levels(block)):
        if level:
            headings = [heading for heading in headings if heading[0] < level]
        elif headings and headings[-1][0] == _BELOW_EVERY_HEADING and _is_sibling(entry, headings[-1][1]):
            headings.pop()
        outline.entries.append(_placed(entry, tuple(words for _, words in headings)))
        if level:
            headings.append((level, entry.text))
    return outline


def _is_only_a_section_name(title: str) -> bool:
    return any(term.is_in(title) and not weight(term.pattern.sub("", title)) for term in ANY_SECTION)


def _is_sibling(entry: Entry, heading: str) -> bool:
    """Whether a line such as `**Methods**: ...` ends the section that a bare label began."""
    return entry.kind == "paragraph" and any(
        term.is_in(entry.label) and not term.is_in(heading) for term in ANY_SECTION
    )


def _with_levels(block: SyntaxTreeNode) -> Iterator[tuple[Entry, int]]:
    """Each entry with its level as a heading, or 0. A line that is only a label is a heading too."""
    entries = list(_entries(block))
    for entry in entries:
        leads_on = entry.kind == "paragraph" or (entry.kind == "item" and entry is entries[-1])
        is_sentence = entry.label.endswith(("?", "？", "。"))
        if leads_on and entry.label and not (entry.value or entry.details or is_sentence):
            yield replace(entry, kind="heading", text=entry.label), _BELOW_EVERY_HEADING
        else:
            yield entry, int(block.tag[1]) if block.type == "heading" else 0


def _placed(entry: Entry, above: tuple[str, ...]) -> Entry:
    above = (*above, *entry.above)
    name = entry.label or (entry.text if len(entry.text) <= _LONGEST_LABEL else "")
    return replace(entry, above=above, details=tuple(_placed(each, (*above, name)) for each in entry.details))


def _entries(block: SyntaxTreeNode) -> Iterator[Entry]:
    group = block.map[0] if block.map else 0
    match block.type:
        case "heading":
            yield Entry("heading", _words(block))
        case "paragraph":
            yield from _paragraph(_words(block), group)
        case "blockquote":
            inner = (entry.whole for child in block.children for entry in _entries(child))
            yield Entry("quote", "\n".join(inner), group=group)
        case "fence" | "code_block":
            yield from (
                Entry("code", line.strip(), group=group)
                for line in block.content.splitlines()
                if line.strip()
            )
        case "bullet_list" | "ordered_list":
            for item in block.children:
                if inside := [entry for child in item.children for entry in _entries(child)]:
                    details = (*inside[0].details, *inside[1:])
                    yield Entry("item", inside[0].text, group=group, details=details)
        case "table":
            yield from _rows(block, group)


def _rows(table: SyntaxTreeNode, group: int) -> Iterator[Entry]:
    """A row that only sums the others up, or names a group of them, is a remark."""
    header, *rows = (
        [_words(cell) for cell in row.children] for part in table.children for row in part.children
    )
    names = [name.strip("*_` ") for name in header]
    above: tuple[str, ...] = ()
    for cells in rows:
        text, (first, *others) = " | ".join(cells), cells
        if names_a_group := first.startswith("**") and bool(others) and not any(others):
            above = (first.strip("*"),)
        if names_a_group or TOTAL.is_in(first.strip("*_")):
            yield Entry("quote", text, group=-1)
        else:
            yield Entry("row", text, above, group, tuple(zip(names, cells, strict=True)))


def _paragraph(text: str, group: int) -> Iterator[Entry]:
    """A line with a label or a bullet of its own is an entry, though Markdown would run it on."""
    pieces: list[Entry] = []
    for line in map(str.strip, text.split("\n")):
        if bullet := _LINE_ITEM.match(line):
            pieces.append(Entry("item", line[bullet.end() :], group=group))
        elif (
            not pieces or not pieces[-1].value or (_LABELLED.match(line) and not _is_quoting(pieces[-1].text))
        ):
            pieces.append(Entry("paragraph", line, group=group))
        else:
            pieces[-1] = replace(pieces[-1], text=f"{pieces[-1].text}\n{line}")
    return iter(pieces)


def _is_quoting(text: str) -> bool:
    return bool(text.count('"') % 2) or text.count("“") > text.count("”")


def _words(node: SyntaxTreeNode) -> str:
    return node.children[0].content.strip() if node.children else ""
