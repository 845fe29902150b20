"""Markdown as pandoc's tree, with exactly the citations that the check saw and with nothing that runs."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from litloop.evidence.prose.pandoc import Citation, Cite
from litloop.report.edition import Edition
from litloop.report.maths import read_formula
from litloop.report.source import (
    CONTROL,
    blank_comments,
    citations_in,
    is_safe_link,
    page_list,
    with_dollar_maths,
)
from litloop.report.typeset import nodes
from litloop.report.typeset.nodes import Node, attributes, fitted, node, strong, text_of, walk, words
from litloop.report.typeset.programs import Pandoc

_DIALECT = (
    "markdown+lists_without_preceding_blankline+autolink_bare_uris-blank_before_header"
    "-blank_before_blockquote-citations-example_lists-fancy_lists-yaml_metadata_block-pandoc_title_block"
    "-raw_html-raw_tex-raw_attribute-native_divs-native_spans-latex_macros"
)
# A model writes plain Markdown, and litloop escapes a bracket as `\[`.
_IN_A_REPORT = "-superscript-subscript-fenced_divs-bracketed_spans-link_attributes-inline_code_attributes"
_IN_A_MANUSCRIPT = "+tex_math_single_backslash"
_SIZE = re.compile(r"[\d.]+(?:%|cm|mm|in|px|pt)?")
_PICTURES = (".png", ".jpg", ".jpeg", ".pdf")
# A citation crosses the parser as a private character, padded so that a table's columns stay in line.
_FIRST, _PAD = 0xF0000, "\U0010fffd"
_HELD = re.compile(f"([\U000f0000-\U000ffffd]){_PAD}*")
_LABEL = re.compile(r"[\w:.-]*")


class Prose:
    def __init__(self, pandoc: Pandoc, edition: Edition, folder: Path | None) -> None:
        """Pictures are taken from `folder` and below it; without one, from nowhere."""
        self._pandoc = pandoc
        self._works = edition.as_cited
        self._folder = folder
        self._dialect = _DIALECT + (_IN_A_MANUSCRIPT if folder else _IN_A_REPORT)
        self._citations: list[tuple[Citation, str]] = []
        self.version: list[int] = []
        self.warnings: list[str] = []

    def read(self, markdown: str) -> list[Node]:
        source = _HELD.sub("\ufffd", CONTROL.sub(" ", blank_comments(markdown)))
        source = source if self._folder else with_dollar_maths(source)
        pieces, position = [], 0
        for citation in citations_in(source, self._works.__contains__):
            typed = source[citation.start : citation.end]
            pieces += [source[position : citation.start], chr(_FIRST + len(self._citations))]
            pieces.append(_PAD * (len(typed) - 1))
            self._citations.append((citation, typed))
            position = citation.end
        text = "".join(pieces) + source[position:]
        document = json.loads(self._pandoc.run("--from", self._dialect, "--to", "json", text=text).text)
        self.version = document["pandoc-api-version"]
        blocks: list[Node] = walk(document["blocks"], self._tamed)
        return blocks

    def _tamed(self, old: Node) -> list[Node]:
        kind, content = old["t"], old.get("c", [])
        match kind:
            case "Str":
                return list(self._text(content))
            case "Code" | "CodeBlock":
                return self._code(kind, self._as_typed(content[1]))
            case "Math":
                return (
                    [old] if read_formula(content[1]) is not None else self._code("Code", f"${content[1]}$")
                )
            case "Link" if _is_followed(content[2][0]):
                return [_link(content)]
            case "Link" | "Div" | "Span":
                return list(content[1])
            case "Image":
                return self._picture(content)
            case "Header":
                label = content[1][0] if _LABEL.fullmatch(content[1][0]) else ""
                return [node(kind, [content[0], attributes(label), content[2]])]
            case "Figure" if '"Image"' not in json.dumps(content[2]):
                return list(content[2])
        return [fitted(old) if kind == "Table" else old]

    def _code(self, kind: str, text: str) -> list[Node]:
        if kind == "Code":
            return [node(kind, [attributes(), self._as_typed(text)])]
        if "\\end{" not in text.replace(" ", ""):
            return [node(kind, [attributes(), text])]
        # LaTeX's verbatim block would end at such a line, and run what follows.
        return [node("LineBlock", [self._code("Code", line) for line in text.split("\n")])]

    def _picture(self, content: list[Any]) -> list[Node]:
        address = unquote(content[2][0])
        if self._folder and "\0" not in address:
            path = (self._folder / address).resolve()
            if path.is_relative_to(self._folder) and path.suffix.lower() in _PICTURES and path.is_file():
                size = [pair for pair in content[0][2] if pair[0] == "width" and _SIZE.fullmatch(pair[1])]
                return [node("Image", [["", [], size], content[1], [path.as_posix(), content[2][1]]])]
        self.warnings.append(
            f"The picture {address[:80]} was left out. Only PNG, JPEG and PDF files in a manuscript's folder "
            "are included."
        )
        return words(f"[{text_of(content[1]).strip() or address}]")

    def _as_typed(self, text: str) -> str:
        return _HELD.sub(lambda held: self._citations[ord(held[1]) - _FIRST][1], text)

    def _text(self, text: str) -> Iterator[Node]:
        for index, piece in enumerate(_HELD.split(text)):
            if index % 2:
                yield from self._citation(*self._citations[ord(piece) - _FIRST])
            elif piece:
                yield node("Str", piece)

    def _citation(self, citation: Citation, typed: str) -> list[Node]:
        known = [cite for cite in citation.cites if cite.key in self._works]
        unknown = [f"{cite.key}?" for cite in citation.cites if cite.key not in self._works]
        items = [self._item(cite, citation, typed) for cite in known]
        cited = [nodes.cite(items)] if items else []
        return cited + [node("Space")] * bool(cited and unknown) + [strong(f"[{key}]") for key in unknown]

    def _item(self, cite: Cite, citation: Citation, typed: str) -> Node:
        prefix, suffix, mode = "", "", "AuthorInText" if citation.narrative else "NormalCitation"
        parts = re.split("[;；]", typed[1:-1]) if typed[0] in "[【［" else []
        mention = re.compile(rf"(-?)@\{{?{re.escape(cite.key)}\}}?(?![A-Za-z0-9])")
        if found := next(filter(None, map(mention.search, parts)), None):
            prefix, suffix = found.string[: found.start()].strip(), found.string[found.end() :].rstrip()
            mode = "SuppressAuthor" if found[1] else mode
        elif cite.pages:
            suffix = f", p. {page_list(cite.pages)}"
        return {
            "citationId": self._works[cite.key].citekey,
            "citationPrefix": words(prefix),
            "citationSuffix": words(re.sub("^，", ", ", suffix)),
            "citationMode": node(mode),
        }


def _is_followed(address: str) -> bool:
    return is_safe_link(address) and not _HELD.search(address)


def _link(content: list[Any]) -> Node:
    address = re.sub(r"[\\{}^]", lambda odd: f"%{ord(odd[0]):02X}", content[2][0])
    return node("Link", [attributes(), content[1], [address, ""]])
