"""Rules for reading a report's Markdown that the page and the exports share."""

import re

MATHS = (
    r"\$\$[^$]{1,4000}\$\$|\$(?![\s$])(?:[^$\n](?!\[@)){1,1000}?(?<![\s\\])\$(?!\d)|\\\((?s:.{1,500}?)\\\)"
)

_COMMENT = re.compile(
    r"^ {0,3}(```+|~~~+)(?s:.*?)(?:^ {0,3}\1|\Z)|(`+)[^`]+?\2|\\.|(?P<comment><!--(?s:.*?)-->)", re.MULTILINE
)


def is_safe_link(address: str) -> bool:
    return address.lower().startswith(("http://", "https://", "mailto:", "#"))


def blank_comments(markdown: str) -> str:
    """With raw HTML off, a comment would be printed. Offsets stay true."""
    return _COMMENT.sub(lambda found: " " * len(found[0]) if found["comment"] else found[0], markdown)
