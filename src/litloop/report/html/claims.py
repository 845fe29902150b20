"""Setting a claim's evidence for and against side by side. It goes by the text, so edits show."""

from collections.abc import Callable

from markdown_it.token import Token

from litloop.report.html.tags import tag
from litloop.report.wording import LANGUAGES

_SIDES = {say(side.title()): (side, say) for say in LANGUAGES for side in ("for", "against")}


def set_out_claims(tokens: list[Token], plain: Callable[[str], str]) -> None:
    """`plain` gives the words of a token's content."""
    lists = [
        at for at, token in enumerate(tokens) if token.type.startswith("bullet_list") and not token.level
    ]
    for start, end in reversed(list(zip(lists[::2], lists[1::2], strict=True))):
        items = (
            at for at in range(start, end - 2) if (tokens[at].type, tokens[at].level) == ("list_item_open", 1)
        )
        sides = {at: _SIDES[label] for at in items if (label := plain(tokens[at + 2].content)) in _SIDES}
        if not sides:
            continue
        tokens[start].attrSet("class", "sides")
        for at, (side, _) in sides.items():
            tokens[at].attrSet("class", side)
        (first, (side, say)), *others = sides.items()
        if side == "for" and not others:
            after = next(at for at in range(first + 1, end) if tokens[at].level == 1) + 1
            absent = tag(
                "li", "against none", say("Against"), " ", tag("span", "", say("None was recorded."))
            )
            tokens.insert(after, Token("html_block", "", 0, content=absent))
