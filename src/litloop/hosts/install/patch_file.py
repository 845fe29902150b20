"""Our item in a dsh patch file. The text is spliced, never written anew, so comments and `!!js` tags stay."""

import json
import re
import textwrap
from typing import Any

import yaml

from litloop.hosts.dsh.presets import ROW_PREFIX, Row


def with_rows(text: str, rows: list[Row]) -> str:
    item = {"insert": rows}
    top = _top(text)
    if top and (ours := _our_item(top)):
        if yaml.safe_load(yaml.serialize(ours)) == item:
            return text
        start, end = ours.start_mark.index, _end(ours)
        return text[:start] + _render(item, ours.start_mark.column, top.flow_style) + text[end:]
    if top is None:
        return text + "\n" * bool(text.rpartition("\n")[2]) + f"- {_render(item, 2)}\n"
    if not top.value:
        before, after = text[: top.start_mark.index].rstrip(" "), text[top.end_mark.index :] or "\n"
        return f"{before}- {_render(item, 2)}{after}"
    # First in the list, so that the user's own rows can override ours.
    if top.flow_style:
        start = top.start_mark.index + 1
        return f"{text[:start]}{_render(item, 0, flow=True)}, {text[start:]}"
    start = len(re.sub(r"(?m)(?:^ *#.*\n)* *\Z", "", text[: top.start_mark.index], count=1))
    indent = top.start_mark.column
    return f"{text[:start]}{' ' * indent}- {_render(item, indent + 2)}\n{text[start:]}"


def without_rows(text: str) -> str:
    top = _top(text)
    if not (top and (ours := _our_item(top))):
        return text
    before, after = text[: ours.start_mark.index], text[_end(ours) :]
    if top.flow_style:
        return before + re.sub(r"\A\s*, ?", "", after)
    before = re.sub(r" *-\s*\Z", "", before)
    return before + ("[]" + after if len(top.value) == 1 else after.partition("\n")[2])


def has_rows(text: str) -> bool:
    return re.search(rf"""\bid["']?: ["']?{ROW_PREFIX}\b""", text) is not None


def _top(text: str) -> yaml.SequenceNode | None:
    try:
        top = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from error
    if top is None or isinstance(top, yaml.SequenceNode):
        return top
    raise ValueError("a patch file must be a list")


def _our_item(top: yaml.SequenceNode) -> yaml.Node | None:
    for item in top.value:
        inserted = _field(item, "insert")
        ids = [_field(row, "id") for row in inserted] if isinstance(inserted, list) else []
        if ids and all(str(id).startswith(ROW_PREFIX) for id in ids):
            return item  # type: ignore[no-any-return]
    return None


def _field(node: Any, name: str) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value.value for key, value in pairs if key.value == name), None)


def _end(node: yaml.Node) -> int:
    """Where its own text ends. The parser gives a block the comments that follow it too."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)


def _render(item: Row, column: int, flow: bool | None = False) -> str:
    if flow:
        return json.dumps(item, ensure_ascii=False)
    block = yaml.safe_dump(item, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
    return textwrap.indent(block, " " * column).strip()
