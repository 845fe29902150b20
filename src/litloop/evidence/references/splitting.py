"""Separating a typed or extracted reference list into its entries."""

import re
from collections import Counter
from dataclasses import dataclass, field

from litloop.evidence.references.bylines import CAPITAL, YEAR, read_byline
from litloop.evidence.references.parsing import LONGEST_ENTRY, UNDATED, opens_with_date
from litloop.works.script import CJK
from litloop.works.titles import FILLER

_NUMBERINGS = [
    re.compile(rf"\s*(?:[-*+] +)?{marker}")
    for marker in (
        r"\\?[\[［](\d{1,4})\\?[\]］][.:]?\s*",
        r"(\d{1,4})\\?[.．、](?!\d)\s*",
        r"\(?(\d{1,4})\\?\)\s*",
        r"(\d{1,4})\s+(?=[^\W\d])",
    )
]
TAG = rf"{CAPITAL}(?:[^\W\d]|\+){{1,7}}\d\d[a-z]?"
"""What BibTeX's alpha style calls an entry: `RW20`, `Göd31`, `BCD+19`."""
_LABEL = re.compile(rf"\s*(?:[-*+] +)?\[({TAG})\]\s*")
_BULLET = re.compile(r"\s*[-*+•]\s+()")
_DATE = re.compile(rf"(?<!\d){YEAR}(?!\d)|{UNDATED}")
_DATE_NEXT = re.compile(rf"[.,]? ?[(\[]?(?:{YEAR}[a-z]?\b|{UNDATED})\)?[.,:]? ?\S")
_DITTO = re.compile(r"[-—–_]{3,}(?=[.,]? )")
_FINISHED = re.compile(r"(?:[.。．\d)\]]|https?://\S+)[*_]?$")
_OPEN_LINK = re.compile(r"(?:https?:|www\.|doi:|\b10\.\d{4,9}/)\S*$", re.IGNORECASE)
_LINK_TAIL = re.compile(r"[\w/%#?=&~()-]*(?:[\d/=_]|\.\w)\S*(?: |$)")
_OWN_FIELD = re.compile(
    r"[(\[]?(?:http|doi|10\.\d{4,9}/|PMC?ID|arXiv|Accessed|Available|Retrieved|Epub|In\b)", re.IGNORECASE
)
_AFTERWORD = re.compile(
    r"(?:©|How to cite|Cite this article|Publisher['’]s [Nn]ote|Submit your|Publish with|Received:? |"
    r"(?:[A-Z]\.? )?(?:Appendi(?:x|ces)|APPENDI(?:X|CES)|Acknowledge?ments?|Supplementary|附录)\b)"
)
_MOST_SKIPPED = 3
_MOST_LINES = 40


@dataclass
class Item:
    """One entry of a list."""

    line: int
    """Index of its first line in the list."""
    label: str = ""
    """The number or tag that citations call it by."""
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return _unwrapped(self.lines)


def split_references(text: str) -> list[Item]:
    lines = text.replace("\f", "").split("\n")
    items = _numbered(lines) or _marked(lines, _LABEL) or _marked(lines, _BULLET) or _unmarked(lines)
    for before, item in zip([None, *items], items, strict=False):
        item.lines = _without_afterword(item.lines)
        if before and _DITTO.match(item.text) and (byline := read_byline(before.text)):
            item.lines = [before.text[: byline.end] + _DITTO.sub("", item.text, count=1)]
    return [item for item in items if any(map(str.isalnum, item.text))]


def _numbered(lines: list[str]) -> list[Item]:
    """A number opens an entry only in its turn, since a wrapped line may start with a page or a year."""
    first = [line for line in lines if line.strip()][:4]
    for numbering in _NUMBERINGS:
        if not any((found := numbering.match(line)) and int(found[1]) < 1000 for line in first):
            continue
        marks = {index: found for index, line in enumerate(lines) if (found := numbering.match(line))}
        if len(marks) > 1 and {found[1] for found in marks.values()} == {"1"}:
            # Markdown counts for the writer.
            starts = {index: str(number) for number, index in enumerate(marks, 1)}
        else:
            starts = _in_turn({index: int(found[1]) for index, found in marks.items()})
        if next(iter(starts.values())) == "1" or (len(starts) > 1 and lines[min(starts)] == first[0]):
            return _cut(lines, {index: (label, marks[index].end()) for index, label in starts.items()})
    return []


def _in_turn(numbers: dict[int, int]) -> dict[int, str]:
    starts: dict[int, str] = {}
    last_seen = {number: index for index, number in numbers.items()}
    expected = 1 if 1 in list(numbers.values())[:3] else next(iter(numbers.values()))
    for index, number in numbers.items():
        skips = expected < number <= expected + _MOST_SKIPPED and last_seen.get(expected, -1) < index
        if number == expected or skips:
            starts[index], expected = str(number), number + 1
    return starts


def _marked(lines: list[str], marker: re.Pattern[str]) -> list[Item]:
    if not any(marker.match(line) for line in [line for line in lines if line.strip()][:2]):
        return []
    return _cut(
        lines, {i: (found[1], found.end()) for i, line in enumerate(lines) if (found := marker.match(line))}
    )


def _cut(lines: list[str], starts: dict[int, tuple[str, int]]) -> list[Item]:
    """`starts` gives, by line, an entry's label and the width of its marker."""
    items: list[Item] = []
    for index, line in enumerate(lines):
        if index in starts:
            label, width = starts[index]
            items.append(Item(index, label, [line[width:]]))
        elif items:
            items[-1].lines.append(line)
    return items


def _unmarked(lines: list[str]) -> list[Item]:
    """Without markers, an entry starts where the last is complete and an author list begins."""
    if items := _one_a_line(lines):
        return items
    indents = Counter(line[0].isspace() for line in lines if line.strip())
    hanging = indents[True] > indents[False] / 3 and not next(filter(str.strip, lines), "")[:1].isspace()
    for index, line in enumerate(lines):
        if not line.strip():
            continue
        if not items or (not line[0].isspace() if hanging else _starts_entry(lines, index, items[-1])):
            items.append(Item(index))
        items[-1].lines.append(line)
    return items


def _one_a_line(lines: list[str]) -> list[Item]:
    """A list that is not wrapped, as a word processor or a chatbot gives it, whatever its styles."""
    filled = {index: line.strip() for index, line in enumerate(lines) if line.strip()}
    starts = {index: line for index, line in filled.items() if not _OWN_FIELD.match(line)}
    whole = sum(
        len(line) > 20 and bool(_DATE.search(line) and _FINISHED.search(line)) for line in starts.values()
    )
    return _cut(lines, dict.fromkeys(starts, ("", 0))) if whole > 0.75 * len(starts) > 1 else []


def _starts_entry(lines: list[str], index: int, current: Item) -> bool:
    if len(current.lines) > _MOST_LINES:
        return True
    so_far, line = current.text, lines[index].strip()
    finished = bool(_FINISHED.search(so_far))
    if _is_only_opening(so_far) or _finishes_link(so_far, line):
        return False
    if (finished and not lines[index - 1].strip()) or (_OPEN_LINK.match(so_far) and _OPEN_LINK.match(line)):
        return True
    if not _DATE.search(so_far):
        return False
    ahead = _unwrapped(lines[index : index + 12])
    byline = read_byline(ahead)
    if byline and _DATE_NEXT.match(ahead, byline.end):
        # The last words of a title or publisher, run into the next line, can pass for a name.
        runs_on = so_far.endswith(",") or so_far.rpartition(" ")[2] in FILLER
        return finished or not (runs_on or _has_own_byline(lines, index + 1, byline.authors[0].family))
    if not finished or re.search(r"\b(?:In|in|[A-Z]|[Ee]ds?)[.:]$", so_far):
        return False
    if _DITTO.match(line) or opens_with_date(ahead if byline and len(byline.authors) > 1 else f"{line} A"):
        return True
    # Where the year comes last, the entry so far is complete, and any full line may open the next.
    full = len(line) > 24 and not _OWN_FIELD.match(line)
    return full and not opens_with_date(so_far) and bool(_DATE.search(ahead if byline else line))


def _finishes_link(text: str, line: str) -> bool:
    """Whether the line holds the rest of a link that was broken after a dot or a slash."""
    word = text.rpartition(" ")[2]
    return bool(_OPEN_LINK.search(word) and _LINK_TAIL.match(line) and not _OWN_FIELD.match(line))


def _has_own_byline(lines: list[str], index: int, family: str) -> bool:
    """Whether the name that seems to start on the line before really starts on this one."""
    byline = read_byline(_unwrapped(lines[index : index + 12]))
    return bool(byline and family.endswith(byline.authors[0].family) and "," not in lines[index - 1])


def _is_only_opening(text: str) -> bool:
    """Whether the text so far is authors and a year, with no title yet."""
    byline = read_byline(text)
    return bool(byline) and not any(
        map(str.isalpha, re.sub(r"(?<=\d)[a-z]\b", "", text[byline.end if byline else 0 :]))
    )


def _without_afterword(lines: list[str]) -> list[str]:
    """What follows the list in a document is not part of its last entry."""
    for index, line in enumerate(lines[1:], 1):
        done = _FINISHED.search(_unwrapped(lines[:index])) and _DATE.search(" ".join(lines[:index]))
        if (
            _AFTERWORD.match(line.strip())
            or index > _MOST_LINES
            or (done and not line.strip() and _is_prose(lines[index:]))
        ):
            return lines[:index]
    return lines


def _is_prose(lines: list[str]) -> bool:
    text = " ".join(lines).strip()
    return len(text.split()) > 12 and not _OPEN_LINK.search(text)


def _unwrapped(lines: list[str]) -> str:
    text = ""
    for line in filter(None, map(str.strip, lines)):
        text = _continued(text, line) if text else line
        if len(text) > LONGEST_ENTRY:
            break
    return text


def _continued(text: str, line: str) -> str:
    """Undo one line break, which may have cut a link, a word or a range."""
    word = text.rpartition(" ")[2]
    if _OPEN_LINK.search(word):
        goes_on = word[-1] in "/-_:=" or _LINK_TAIL.match(line)
        return text + line if goes_on and not _OWN_FIELD.match(line) else f"{text} {line}"
    if re.search(r"[^\W\d]-$", word) and line[0].islower():
        return text[:-1] + line
    glued = re.search(r"\w[-–]$", word) or re.fullmatch(f"[{CJK}]{{2}}", text[-1] + line[0])
    return text + line if glued else f"{text} {line}"
