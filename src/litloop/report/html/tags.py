"""Building HTML so that every string is escaped unless it was built here."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

_VOID = frozenset({"meta", "input", "br"})


class Html(str):
    """Markup that is ready for the page."""


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(name: str, classes: str = "", /, *content: Content, **attributes: object) -> Html:
    """An element. `aria_label` gives `aria-label`; None leaves an attribute out."""
    named = {"class": classes.strip() or None} | attributes
    opening = name + "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in named.items()
        if value is not None
    )
    return Html(f"<{opening}>" if name in _VOID else f"<{opening}>{joined(content)}</{name}>")


def joined(content: Content) -> Html:
    if isinstance(content, str):
        return content if isinstance(content, Html) else Html(escape(content, quote=False))
    return Html("".join(map(joined, content or ())))


def section(id: str, heading: str, *content: Content) -> Html:
    return tag("section", "", tag("h2", "", heading), *content, id=id)


def outward(address: str, text: Content) -> Html:
    return tag("a", "", text, href=address, rel="noopener noreferrer", target="_blank")
