"""Finding reference lists. What they say is said by other papers, so it is not evidence."""

import re
from collections.abc import Sequence
from statistics import median

_SECTION_NUMBER = r"(?:(?:\d{1,2}|[IVX]{1,4}|[A-Z]|[一二三四五六七八九十]+)[.、]?[ ]?)??"
# Matched against a line without its spaces, because headings are often letter-spaced.
_HEADING = re.compile(
    rf"""[■\[【]* {_SECTION_NUMBER}
    (?i: (?: supplementa\w+ | additional | selected | methods | 主要 )?
         (?: references? (?:cited|andnotes|list)? | notesandreferences | bibliogra(?:phy|phie|f[ií]a)
           | (?:literature|works)cited | citedliterature | literatur(?:verzeichnis)? | références
           | refer[eê]ncias | 参考文献 | 參考文獻 | 引用文献 | 참고문헌 | списоклитературы ) )
    (?: [(（]References[)）] )? [\]】:：.]*""",
    re.VERBOSE,
)
_NEXT_SECTION = re.compile(
    rf"""{_SECTION_NUMBER} (?=[A-Z附致])
    (?i: appendi(?:x|ces) | annex\b | supplementa\w+\s(?:mat|inf|fig|tab|meth|data|note) | extended\sdata
       | supporting\sinformation | acknowledge?ments?\b | (?:online\s|materials\sand\s)?methods$
       | (?:author|competing|conflicts?\sof)\s(?:contributions?|biograph|information|interests?)
       | figure\s(?:legends|captions) | tables$ | figures$ | chapter\s\d+(?![\d,]|\.$)
       | publisher.s\snote | how\sto\scite | cite\sthis\sarticle | 附\s?录 | 致\s?谢 )""",
    re.VERBOSE,
)
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|FIG(?:URE|\.)|Table|TABLE|图|表) ?[A-Z]?\d+\b")
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")
# What an entry has and a sentence that cites it has not.
_CITATION = re.compile(
    r"""\d\s?[:,(]\s?[A-Za-z]?\d+\)?[:,]?\s?\d*\s?[–-]\s?\d    # 12(3):45-67
      | \bpp?\.\s?\d | \bpages\s\d
      | (?i: \bdoi\b | https?: | arxiv )
      | \[[A-Z]{1,2}(?:/OL)?\]                                 # the kind of work in GB/T 7714
      | \b(?:Proc|Proceedings|Journal|Press|Conference)\b
      | \w,\s[A-Z]\. | [a-z]\s[A-Z]{1,3}[,.:(] | \b[A-Z]\.\s?[A-Z]   # Reed, A. or Reed AB, or A. Reed
      | (?:[A-Z]\w+\s[A-Z]\w+,\s){2} | ^[A-Z]\w+,\s[A-Z]\w+\.\s      # names in full
      | (?:^|\.\s)\(?(?:19|20)\d\d[a-z]?\)?\.\s                # a year as a sentence of its own
      | ,\s(?:19|20)\d\d\.$                                    # a year at the end, as BibTeX sets it
    """,
    re.VERBOSE,
)
_NUMBERED = re.compile(r"[\[［(]?(\d{1,3})(?:[\]］).] ?| |(?=[A-Z]\.))(?=[^\W\d]|[“\"])")
_OPENS_WITH_AUTHOR = re.compile(
    r"(?:[A-Z]\.[ -]?)+[A-Z]|(?:[a-z]+ ){0,2}[^\W\d][\w'’-]+,? [A-Z]{1,3}\b[.,: ]"
)
_LOOK_AHEAD = 12
_FLOAT_LINES = 120


def find_references(lines: Sequence[str], sizes: Sequence[float]) -> tuple[list[int], list[int]]:
    """The indices of the lists' headings, and those of the lines of their entries.

    `sizes` are those of the type. A document may have several lists, and text after any of them.
    """
    headings: list[int] = []
    entries: list[int] = []
    index = 0
    while index < len(lines):
        found: Sequence[int] = ()
        if is_heading(lines[index]) and _entries_follow(lines, index + 1):
            headings.append(index)
            found = _headed_list(lines, sizes, index + 1)
        elif _NUMBERED.match(lines[index]):
            found = _numbered_list(lines, sizes, index)
        entries += found
        index = (found[-1] if found else index) + 1
    return headings, entries


def is_heading(line: str) -> bool:
    return len(line) < 50 and bool(_HEADING.fullmatch(line.replace(" ", "").replace("\u3000", "")))


def _entries_follow(lines: Sequence[str], start: int) -> bool:
    """A table of contents or a table's column can be headed `References` too."""
    ahead = lines[start : start + _LOOK_AHEAD]
    if not ahead or _NEXT_SECTION.match(ahead[0]) or is_heading(ahead[0]):
        return False
    cited = [bool(_CITATION.search(line)) for line in ahead]
    return (
        any(cited[:4])
        and (sum(cited) >= len(ahead) / 4 or all(cited[:2]) or _opens_entry(ahead[0]))
        and any(map(_YEAR.search, ahead))
    )


def _opens_entry(line: str) -> bool:
    number = _NUMBERED.match(line)
    return bool(_OPENS_WITH_AUTHOR.match(line, number.end() if number else 0))


def _headed_list(lines: Sequence[str], sizes: Sequence[float], start: int) -> list[int]:
    """The list runs to the next section, or until lines stop looking like citations."""
    ahead = range(start, min(start + _LOOK_AHEAD, len(lines)))
    size = median(sizes[index] for index in ahead if _CITATION.search(lines[index]))
    found: list[int] = []
    pending: list[int] = []
    index: int | None = start
    while index is not None and index < len(lines) and len(pending) <= _LOOK_AHEAD:
        line = lines[index]
        larger = sizes[index] > 1.12 * size and len(line) > 3 and not _CITATION.search(line)
        if _CAPTION.match(line) or (larger and found) or _NEXT_SECTION.match(line):
            found, pending = found + pending, []
            # A figure can stand in the middle of the list, and a line of an entry can look like a heading.
            reach = _FLOAT_LINES if _CAPTION.match(line) or not _NEXT_SECTION.match(line) else 3
            resumed = _resumption(lines, sizes, range(index + 1, min(index + reach, len(lines))), size)
            if resumed is not None and reach < _FLOAT_LINES:
                found += range(index, resumed)
            index = resumed
            continue
        pending.append(index)
        if _CITATION.search(line) or (_YEAR.search(line) and (len(pending) < 5 or _NUMBERED.match(line))):
            found, pending = found + pending, []
        index += 1
    return found + _rest_of_entry(lines, found[-1], pending) if found else []


def _resumption(lines: Sequence[str], sizes: Sequence[float], within: range, size: float) -> int | None:
    """The first line from which citations in the list's own type come thick again."""
    for index in within:
        if _NEXT_SECTION.match(lines[index]) or is_heading(lines[index]):
            break
        if abs(sizes[index] - size) < 0.2 and (_NUMBERED.match(lines[index]) or _opens_entry(lines[index])):
            ahead = lines[index : index + _LOOK_AHEAD]
            cited = [bool(_CITATION.search(line)) for line in ahead]
            if any(cited[:2]) and sum(cited) >= 0.4 * len(ahead) and any(map(_YEAR.search, ahead[:5])):
                return index
    return None


def _rest_of_entry(lines: Sequence[str], last: int, following: Sequence[int]) -> list[int]:
    """The lines that finish the last entry."""
    rest: list[int] = []
    for index in following[:3]:
        if lines[rest[-1] if rest else last].endswith((".", "。")) and len(following) > 3:
            break
        rest.append(index)
    return rest


def _numbered_list(lines: Sequence[str], sizes: Sequence[float], start: int) -> list[int]:
    """A list with no heading, as in letters: entries that count up, each with authors and a year."""
    if not _opens_entry(lines[start]):
        return []
    starts, expected = [start], _number(lines[start]) + 1
    for index in range(start + 1, len(lines)):
        if index - starts[-1] > 8:
            break
        if _number(lines[index]) == expected:
            starts.append(index)
            expected += 1
    last = starts[-1]
    ending = next((i for i in range(last, min(last + 6, len(lines))) if _YEAR.search(lines[i])), last)
    texts = [" ".join(lines[a:b]) for a, b in zip(starts, [*starts[1:], ending + 1], strict=True)]
    dated, authored = sum(bool(_YEAR.search(text)) for text in texts), sum(map(_opens_entry, texts))
    fewest = 2 if lines[start].startswith("[1]") else 3
    if len(starts) < fewest or dated < 0.7 * len(starts) or authored < 0.5 * len(starts):
        return []
    after = [i for i in range(ending + 1, min(ending + 5, len(lines))) if sizes[i] <= 1.05 * sizes[last]]
    return [*range(start, ending + 1), *_rest_of_entry(lines, ending, after if ending + 1 in after else [])]


def _number(line: str) -> int:
    found = _NUMBERED.match(line)
    return int(found[1]) if found else 0
