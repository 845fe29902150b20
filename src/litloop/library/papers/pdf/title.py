"""Which lines of the first page are the title."""

import re
from dataclasses import dataclass

from litloop.library.papers.pdf.flow import Typesetter
from litloop.library.papers.pdf.lines import Line
from litloop.works.script import count_cjk, fold

_MAX_LINES = 6
_MAX_LENGTH = 350
# What is printed large on a first page and is no title.
_LABEL = re.compile(
    r"""(?ix)
      (?: (?:original|research|review|regular|short|brief|full|technical|case|open|accepted|author)\s )+
      (?:articles?|papers?|research|reports?|communications?|access|manuscript|investigation|letters?)$
    | (?:the\s)? (?:\w+\s)? (?:journal|proceedings|transactions|annals)\so[fn]\s (?!.*[:?])
    | (?:\d\.?\s)? (?:abstract|introduction|contents|摘\s?要)$
    | arxiv: | https?: | www\. | doi\b | issn | vol(?:ume|\.)\s?\d | \w+\spublic\saccess | contents\slists
    | draft\sversion | preprint\b(?!\s\w+\s) | running\shead | (?:submitted|accepted)\s(?:to|for)
    | under\sreview | .{0,12}(?:学\s?报|学位论文)$
    """
)
_JUNK = re.compile(
    r"(?i)^microsoft \w+ - |\.(?:docx?|pdf|tex|dvi|indd|qxd|rtf)$|^untitled|_|\d\.\.\d|^(?:pii|doi)\b"
)
_TRIMMINGS = re.compile(r"^(?:Title|题目) ?[:：] ?|(?:[\s*∗†‡⋆☆★✩,])+$")


@dataclass(frozen=True)
class Title:
    text: str = ""
    lines: tuple[Line, ...] = ()


def find_title(lines: list[Line], furniture: list[Line], claimed: str, setter: Typesetter) -> Title:
    """The title that the metadata claims if the page bears it out, else the page's largest heading."""
    lines = [line for line in lines if line.upright and line.text]
    blocks = [block for block in _blocks(lines) if _can_be_title(block, lines + furniture, setter)]
    largest = max(blocks, key=lambda block: round(block[0].size), default=None)
    prominent = largest is not None and largest[0].size > 1.1 * setter.body_size
    printed = _printed(claimed, lines) if not (_JUNK.search(claimed) or _LABEL.match(claimed)) else []
    if printed and _count_words(claimed) > 1 and not (largest and prominent and _outdoes(largest, printed)):
        return Title(claimed, tuple(printed))
    if not (largest and prominent):
        if _count_words(claimed) > 3 and not _JUNK.search(claimed):
            return Title(claimed)
        # In a typescript all is one size, and the title comes first.
        full_size = [block for block in blocks if block[0].size > 0.94 * setter.body_size]
        largest = next((block for block in full_size[:1] if not block[-1].text.endswith(".")), None)
    return Title(_TRIMMINGS.sub("", setter.join(largest)), tuple(largest)) if largest else Title()


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def _count_words(text: str) -> float:
    return sum(bool(re.search(r"[^\W\d_]{2}", word)) for word in text.split()) + count_cjk(text) / 2


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Lines of one size that stand close under one another."""
    blocks: list[list[Line]] = []
    for line in lines:
        last = blocks[-1][-1] if blocks else None
        close = last and line.sized_like(last.size) and 0 < last.y - line.y < 2.1 * line.size
        if close and not _LABEL.match(blocks[-1][-1].text):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _can_be_title(block: list[Line], lines: list[Line], setter: Typesetter) -> bool:
    text = setter.join(block)
    if len(block) > _MAX_LINES or len(text) > _MAX_LENGTH or _LABEL.match(text):
        return False
    if _count_words(text) < 2 or sum(map(str.isalpha, text)) < 0.5 * len(text):
        return False
    # A journal's masthead can be larger than the title. Its name comes again before a volume number.
    with_volume = re.compile(rf"{re.escape(text)},? (?:Vol\w*\.? ?)?\(?\d+\b.*\d", re.IGNORECASE)
    following = lines[lines.index(block[-1]) + 1 :][:1]
    homepage = any("journal homepage" in line.text.lower() for line in following)
    return not (homepage or any(with_volume.match(line.text) for line in lines))


def _printed(claimed: str, lines: list[Line]) -> list[Line]:
    """The whole lines that spell the claimed title, give or take a footnote mark; the largest such."""
    wanted, spelt = letters(claimed), [letters(line.text) for line in lines]
    found = []
    for start in (index for index, text in enumerate(spelt) if text and wanted.startswith(text[:-1] or text)):
        for end in range(start + 1, start + _MAX_LINES + 1):
            if wanted in ("".join(spelt[start:end]), "".join(spelt[start:end])[:-1]):
                found.append(lines[start:end])
                break
    return max(found, key=lambda block: block[0].size, default=[])


def _outdoes(largest: list[Line], printed: list[Line]) -> bool:
    """Whether the metadata gives only the title's first lines, or some lesser line of the page."""
    if largest[0] is printed[0]:
        return len(largest) > len(printed)
    words = _count_words(" ".join(line.text for line in largest))
    return largest[0].size > 1.2 * printed[0].size and words > 4
