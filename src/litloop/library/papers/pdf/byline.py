"""The authors, as far as the first page leaves no doubt about them."""

import re

from litloop.library.papers.pdf.lines import Line
from litloop.library.papers.pdf.title import letters
from litloop.works.names import parse_author
from litloop.works.record import Author
from litloop.works.script import CJK

_MAX_LINES = 60
_END = re.compile(r"(?i)(?:a ?b ?s ?t ?r ?a ?c ?t|summary|(?:1\.? )?introduction|摘 ?要)")
_AND = re.compile(r"\band\b|\bAND\b|&")
# Affiliation marks part names as commas do.
_BETWEEN = re.compile(rf"{_AND.pattern}|[,;，、·•|\d*∗†‡§¶#✉♠♣♦♥⋆]|(?<= )[a-h](?=,| |$)")
_DEGREE = re.compile(
    r"(?:Ph\.?D|M\.?D|MSc?|MPH|BSc?|RN|DPhil|Jr|(?:Senior |Student )?Member|Fellow|IEEE|ID)\.?"
)
_PARTICLE = re.compile(r"van|von|der|den|de|del|della|di|da|do|dos|du|la|le|ten|ter|bin|al|el")
_NAME_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[-‐.'’])*")
_NOT_A_NAME = re.compile(
    r"""(?ix) \b(?: the | of | for | in | on | with | from | by | ^an?(?=\s\w\w)
      | univ\w* | institut\w* | depart\w* | school | college | cent(?:er|re) | lab(?:s|orator\w+)? | hospital
      | research | faculty | division | inc | ltd | corporation | group | team | academy | society | board
      | committee | project | sciences? | technology | engineering | systems
      | review | study | analysis | article | paper | report | received | access | author\w* | editors?
      | anonymous )\b | 大学 | 学院 | 研究"""
)


def find_authors(below_title: list[Line], claimed: str) -> tuple[tuple[Author, ...], bool]:
    """The authors, and whether there may be more. None at all rather than a guess."""
    lines = below_title[:_MAX_LINES]
    lines = lines[: next((index for index, line in enumerate(lines) if _END.match(line.text)), None)]
    everything = " ".join(line.text for line in lines)
    byline = _byline(lines)
    printed = _names(byline)
    listed = [name for name in _names(claimed) if letters(name.split()[-1]) in letters(everything)]
    # Words in title case can look like a name, so one needs a sign that it is a person's.
    signs = len(printed) > 1 or re.search(r"[*∗†\d]|\b[A-Z]\.", byline) or "@" in everything
    names = printed if signs and len(printed) >= len(listed) else listed
    closed = len(names) > 1 and (names is listed or _AND.search(byline))
    alone = names is printed and everything.count("@") <= len(names)
    return tuple(parse_author(_in_title_case(name)) for name in names), bool(names and not (closed or alone))


def _byline(lines: list[Line]) -> str:
    """The first line of names and those of the same size that follow it, up to one that is not names."""
    start = next((index for index, line in enumerate(lines[:3]) if _names(line.text)), None)
    if start is None:
        return ""
    text = lines[start].text
    for line in (line for line in lines[start + 1 :] if line.sized_like(lines[start].size)):
        # A name can be broken over two lines.
        longer = next(filter(_names, (f"{text}, {line.text}", f"{text} {line.text}")), None)
        if longer is None or _names(_AND.split(text)[-1] if _AND.search(text) else ""):
            break
        text = longer
    return text


def _names(text: str) -> list[str]:
    """The names in `text` if it holds nothing else."""
    text = re.sub(f"(?<=[{CJK}]{{2}}) (?=[{CJK}]{{2}})", ",", text)
    pieces = [piece.strip(" ()'’") for piece in _BETWEEN.split(text)]
    names = [piece for piece in pieces if any(map(str.isalpha, piece)) and not _DEGREE.fullmatch(piece)]
    return names if all(map(_is_name, names)) else []


def _is_name(text: str) -> bool:
    if _NOT_A_NAME.search(text):
        return False
    if re.fullmatch(f"[{CJK}] ?[{CJK}]{{1,3}}", text):
        return True
    words = [word for word in text.split() if not _PARTICLE.fullmatch(word)]
    capitalised = all(word[0].isupper() and _NAME_WORD.fullmatch(word) for word in words)
    return 2 <= len(words) <= 4 and capitalised and len(words[-1].rstrip(".")) > 1


def _in_title_case(name: str) -> str:
    return name.title() if name.isupper() else name
