"""The reference list that is typed into a document: finding it, and making entries of it."""

import re
from itertools import accumulate, takewhile

from litloop.evidence.manuscripts.located import Located
from litloop.evidence.references.parsing import is_plausible, parse_reference
from litloop.evidence.references.reference import Reference
from litloop.evidence.references.splitting import split_references
from litloop.project.slugs import first_free
from litloop.works.citekeys import suggest_citekey
from litloop.works.markup import COMMENT

HEADING = re.compile(
    r"^[ \t]*(?:#+ *)?[*_]*(?:(?:\d+|[IVX]+|[一二三四五六七八九十]+)[.、]? *)?"
    r"(?:references?(?: list| cited| and notes)?|bibliography|(?:works|literature) cited|cited literature"
    r"|sources|literatur(?:verzeichnis)?|références|bibliographie|referencias|bibliografía|referências"
    r"|[【\[]?(?:主要)?参 *考 *文 *献[】\]]?|參考文獻|引用文献|참고 ?문헌|список литературы)"
    r"[*_:： \t#]*(?:\{[^}\n]*\})?[ \t]*$(?:\n[=-]{3,}[ \t]*$)?",
    re.IGNORECASE | re.MULTILINE,
)
_NEXT_SECTION = re.compile(
    r"^(?:#{1,6} |\[\^[^]]+\]:|\|.*\|$|!\[|[^\n]+\n={3,}$|\*\*[^*\n]+\*\*$)", re.MULTILINE
)
_CITES = re.compile(r"\w\.?\s?\[\d|[a-z] \([^\W\d][^()]{0,40} \d{4}[a-z]?[;)][.,]? ?(?!\d)|\d{4}\) [a-z]")
_FIRST_NUMBER = re.compile(r"^\\?[\[［]1\\?[\]］]:? ?\S", re.MULTILINE)


def take_list(document: Located) -> tuple[Located, list[Reference]]:
    """The document without its reference list, and the list's entries."""
    headings = [heading.span() for heading in HEADING.finditer(document.text)]
    unheaded = [(number.start(), number.start()) for number in _FIRST_NUMBER.finditer(document.text)]
    for start, first in [*reversed(headings), *unheaded[-1:], *_closing_list(document.text)]:
        following = _NEXT_SECTION.search(document.text, first)
        end = following.start() if following else len(document.text)
        references = read_list(document.between(first, end))
        if looks_like_list(references, share=0.3 if first > start else 0.6):
            return document.edited([(start, end, "\n")]), references
    return document, []


def _closing_list(text: str) -> list[tuple[int, int]]:
    """Where prose gives way to lines that each read as a reference, with no heading between."""
    lines = list(re.finditer(r"\S.*", text))
    entries = list(takewhile(lambda line: _is_entry(line[0]), reversed(lines)))
    # Without a sentence before them, they are a pasted list and not the end of a document.
    cites = entries and _CITES.search(text, 0, entries[-1].start())
    return [(entries[-1].start(),) * 2] if cites and len(entries) > 1 else []


def _is_entry(line: str) -> bool:
    work = parse_reference(re.sub(r"^\W*\d{1,3}[.)] ", "", line))
    return is_plausible(work) and bool(work.authors and work.title and work.year)


def read_list(text: Located) -> list[Reference]:
    """A numbered entry is known by its number; any other gets a key made of author, year and title."""
    text = text.sub(rf"(?m){COMMENT}|^:::[^\n]*|^[-*_]{{3,}}$", "")
    starts = [0, *accumulate(len(line) + 1 for line in text.text.split("\n"))]
    references: dict[str, Reference] = {}
    for item in split_references(text.text):
        work = parse_reference(item.text)
        key = first_free(item.label or suggest_citekey(work), references.__contains__)
        references[key] = Reference(key, work, text.place(starts[item.line]), item.text)
    return list(references.values())


def looks_like_list(references: list[Reference], share: float = 0.6) -> bool:
    plausible = sum(is_plausible(reference.work) for reference in references)
    return plausible > 0 and plausible >= share * len(references)
