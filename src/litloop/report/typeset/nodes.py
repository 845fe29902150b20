"""Building and walking pandoc's syntax tree."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from litloop.report.source import CONTROL
from litloop.works.script import count_cjk

Node = dict[str, Any]

_LINE = 80
"""About how many letters fit across a page."""


def node(kind: str, content: Any = None) -> Node:
    return {"t": kind} if content is None else {"t": kind, "c": content}


def attributes(id: str = "", *classes: str) -> list[Any]:
    return [id, list(classes), []]


def words(text: str) -> list[Node]:
    pieces = re.findall(r"[ \t\r\n]+|[^ \t\r\n]+", CONTROL.sub("", text))
    return [node("Space") if piece[0] in " \t\r\n" else node("Str", piece) for piece in pieces]


def strong(text: str) -> Node:
    return node("Strong", words(text))


def paragraph(*inlines: Node | str) -> Node:
    return node("Para", [n for each in inlines for n in (words(each) if isinstance(each, str) else [each])])


def line(*inlines: Node | str) -> Node:
    return node("Plain", paragraph(*inlines)["c"])


def cite(items: Sequence[Node]) -> Node:
    """Each item has a `citationId`, and whatever else differs from a plain citation."""
    plain = {"citationPrefix": [], "citationSuffix": [], "citationNoteNum": 0, "citationHash": 0}
    return node("Cite", [[plain | {"citationMode": node("NormalCitation")} | item for item in items], []])


def heading(text: str, level: int = 1) -> Node:
    return node("Header", [level, attributes(), words(text)])


def table(header: Sequence[str], rows: Sequence[Sequence[list[Node]]], numeric: Sequence[int] = ()) -> Node:
    """Each cell of `rows` is a list of blocks."""

    def row(cells: Sequence[list[Node]]) -> list[Any]:
        return [attributes(), [[attributes(), node("AlignDefault"), 1, 1, cell] for cell in cells]]

    sides = (node("AlignRight" if index in numeric else "AlignLeft") for index in range(len(header)))
    columns = [[side, node("ColWidthDefault")] for side in sides]
    head = [attributes(), [row([[line(strong(name))] for name in header])]]
    body = [attributes(), 0, [], [row(cells) for cells in rows]]
    return fitted(node("Table", [attributes(), [None, []], columns, head, [body], [attributes(), []]]))


def fitted(table: Node) -> Node:
    """With column widths that follow the text. Pandoc's follow the dashes under a Markdown header."""
    _, _, columns, head, bodies, _ = table["c"]
    rows = [cells for _, cells in (*head[1], *(row for body in bodies for row in body[3]))]
    if not rows or any(len(cells) != len(columns) for cells in rows):
        return table
    texts = [[text_of(cells[index][4]) for cells in rows] for index in range(len(columns))]
    least = [min(max(map(len, re.findall(r"[!-~]+", " ".join(each))), default=2), 16) + 4 for each in texts]
    most = [min(max(len(text) + count_cjk(text) for text in each) + 4, 3 * _LINE) for each in texts]
    wishes = [max(wanted - needed, 0) for needed, wanted in zip(least, most, strict=True)]
    spare = max(_LINE - sum(least), 0) / (sum(wishes) or 1)
    widths = [needed + spare * wish for needed, wish in zip(least, wishes, strict=True)]
    for column, width in zip(columns, widths, strict=True):
        column[1] = node("ColWidth", round(width / sum(widths), 4))
    return table


def walk(tree: Any, change: Callable[[Node], list[Node]]) -> Any:
    """The tree with each node in a list replaced by what `change` makes of it, innermost first."""
    if isinstance(tree, dict):
        return {name: walk(value, change) for name, value in tree.items()}
    if not isinstance(tree, list):
        return tree
    walked = (walk(item, change) for item in tree)
    return [new for old in walked for new in (change(old) if isinstance(old, dict) and "t" in old else [old])]


def text_of(tree: Any) -> str:
    """Citations are not set yet, so each counts as a typical one."""
    if isinstance(tree, list):
        return "".join(map(text_of, tree))
    if not isinstance(tree, dict):
        return ""
    if tree.get("t") == "Cite":
        return " (Author et al. 2000)" * len(tree["c"][0])
    if tree.get("t") in ("Code", "Math"):
        return str(tree["c"][1])
    return str(tree["c"]) if tree.get("t") == "Str" else text_of(tree.get("c")) or " "
