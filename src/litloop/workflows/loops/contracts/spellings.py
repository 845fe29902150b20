"""Markdown as people type it, brought into the one spelling that the outline reads."""

import re

from litloop.works.script import CJK

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ -].*\n)*)+---\n")
_CRAMPED_HEADING = re.compile(rf"^(#{{2,6}}(?=\w)|#(?=[{CJK}]))", re.MULTILINE)
_BRACKETED_LABEL = re.compile(r"^【([^\d【】\n]{1,40})】[:：]?", re.MULTILINE)
_TICKED = re.compile(r"^( *[-*+] )\[[xX]\] ", re.MULTILINE)
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]{1,100})\]: *<?(https?://[^\s>]+).*", re.MULTILINE)
_REFERENCE = re.compile(r"(\[[^\[\]\n]*\])?\[([^\[\]\n]{1,100})\](?![(\[:])")


def respelled(markdown: str) -> str:
    text = markdown.replace("\r\n", "\n").replace("\xa0", " ").replace("\u3000", " ")
    text = _COMMENT.sub("", _FRONT_MATTER.sub("", text))
    text = _CRAMPED_HEADING.sub(r"\1 ", text)
    text = _BRACKETED_LABEL.sub(r"**\1**: ", text)
    return _with_inline_links(_TICKED.sub(r"\1", text))


def _with_inline_links(text: str) -> str:
    urls = {name.lower(): url for name, url in _DEFINITION.findall(text)}
    used: set[str] = set()

    def inline(link: re.Match[str]) -> str:
        if (name := link[2].lower()) not in urls:
            return link[0]
        used.add(name)
        return f"{link[1] or f'[{link[2]}]'}({urls[name]})"

    text = _REFERENCE.sub(inline, text)
    return _DEFINITION.sub(lambda line: "" if line[1].lower() in used else line[0], text)
