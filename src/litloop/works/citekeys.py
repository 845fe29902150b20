"""Citation keys for works that come without one, or whose key is taken."""

import re
from bisect import bisect_left
from collections.abc import Callable

from anyascii import anyascii

from litloop.works.markup import plain_text
from litloop.works.record import Author, Work
from litloop.works.script import CJK, count_cjk, fold
from litloop.works.titles import FILLER

# Chinese has no spaces, so two characters stand for a word.
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\W_{CJK}]+")
_CHINESE_FILLER = re.compile("^(?:基于|关于|一种|浅[谈析]|试论)")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def suggest_citekey(work: Work) -> str:
    """Family name, year and first title word, in ASCII letters and digits: `zhang2016milk`."""
    people = work.authors or work.editors
    name = _name(people[0]) if people else ""
    title = _CHINESE_FILLER.sub("", fold(plain_text(work.title[:120])))
    words = [word for word in _WORD.findall(title) if word not in FILLER][: 1 if name else 2]
    topic = "".join(_ascii(word)[:12] for word in words)
    if not (name or topic):
        topic = _ascii(work.doi.partition("/")[2] if work.doi else work.arxiv or work.pmid or "")[-20:]
    year = abs(work.year) if work.year else ""
    key = f"{name}{year}{topic}" if name else f"{topic}{year}"
    return key if key[:1].isalpha() and not _WINDOWS_DEVICE.fullmatch(key) else f"work{key}"


def free_suffix(taken: Callable[[int], bool], after: int = 1) -> int:
    """A number above `after` that is not taken. By bisection, as thousands of keys can share a stem."""
    low, step = after, 1
    while taken(low + step):
        low, step = low + step, 2 * step
    return low + 1 + bisect_left(range(low + 1, low + step), True, key=lambda number: not taken(number))


def _name(author: Author) -> str:
    family = author.family
    if author.organisation:
        words = [word for word in fold(family).split() if word not in FILLER]
        family = "".join(word[0] for word in words) if len(words) > 2 else "".join(words)
    elif count_cjk(family) == len(family) and not author.given:
        family = family[: 2 if len(family) == 4 else 1]
    return _ascii(family)[:20]


def _ascii(text: str) -> str:
    return re.sub("[^a-z0-9]", "", (text if text.isascii() else anyascii(text)).lower())
