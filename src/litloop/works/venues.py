"""Where a work appeared: journal names and their abbreviations, and page ranges."""

import re
from functools import lru_cache

from litloop.works.script import count_cjk, fold, script_of, word_set

_FILLER = word_set(
    "a an and annual at d de der des di du et for fur in l la le of on proc proceedings s the und"
)
_MEETING = word_set(
    "acm advances conf conference cvf ieee int international intl meeting symp symposium workshop"
)
_GENERIC = _MEETING | {"j", "journal"}
_ORDINAL = re.compile(
    r"\d+(?:st|nd|rd|th)?|(?:fir|seco|thi|four|fif|six|seven|eigh|nin|ten|elev|twel|twent)\w*(?:st|nd|rd|th|ty)"
)
_ASIDE = re.compile(r"\(([^()]*)\)|\[[^][]*\]")
_SUBTITLE = re.compile(r"\s*[:;=/]\s+|\.\s?Conference\b|\s+[-–—]+\s+")
# What a spreadsheet makes of pages 1-15.
_DATE = re.compile(r"\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")
_PAGES = re.compile(r"([a-z]*)0*(\d+)[a-z]?(?:\s*[-‐‑‒–—−~]+\s*[a-z]*0*(\d+))?")


def same_venue(a: str, b: str) -> bool:
    """Whether the names can be one journal or conference, in full, abbreviated or as an acronym."""
    if not (a and b) or a == b or script_of(a) != script_of(b):
        return True
    return any(_abbreviates(x, y) or _abbreviates(y, x) for x in _names(a) for y in _names(b))


def alike_venues(a: str, b: str) -> bool:
    """Laxer than `same_venue`, for two names of one meeting: most words of the shorter are in the longer."""
    if same_venue(a, b):
        return True
    short, long = sorted(([w for w in _words(name[:300]) if w not in _GENERIC] for name in (a, b)), key=len)
    found = sum(any(_shortens(word, other) for other in long if len(other) > 1) for word in short)
    return found > max(0.7 * len(short), 1)


@lru_cache(maxsize=4096)
def page_range(pages: str) -> tuple[int, int | None] | None:
    """First and last page; `1123-9` ends on 1129, and `e45` or `S45` starts on 45."""
    found = _PAGES.search(pages.lower()[:60])
    if not found or _DATE.fullmatch(pages):
        return None
    first, last = found[2], found[3]
    return int(first), int(first[: max(len(first) - len(last), 0)] + last) if last else None


def same_pages(a: str, b: str) -> bool:
    """Whether both start on the same page. Databases disagree about where an article ends."""
    x, y = page_range(a), page_range(b)
    return x is None or y is None or x[0] == y[0]


@lru_cache(maxsize=4096)
def _names(venue: str) -> frozenset[tuple[str, ...]]:
    """The ways to call a venue: whole, without subtitle or place, and by an acronym that it gives."""
    bare = _ASIDE.sub(" ", venue[:300])
    acronyms = [aside for aside in _ASIDE.findall(venue) if re.fullmatch(r"[A-Z]\w*[A-Z][\W\d]*", aside)]
    names = {_words(name) for name in (bare, _SUBTITLE.split(bare)[0], *acronyms)}
    topics = {tuple(word for word in name if word not in _MEETING) for name in names}
    # The journal Stroke is not the International Stroke Conference.
    names |= {topic for topic in topics if len(topic) > 1 or "".join(topic).upper() in venue}
    return frozenset(name for name in names if name)


def _words(name: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W\d_]+|\d+[a-z]*", fold(name))
    # A final letter names a series, as in Physical Review A.
    series = words[-1:] if words and len(words[-1]) == 1 and words[-1].isalpha() else []
    kept = [word for word in words[: len(words) - len(series)] if word not in _FILLER]
    return (*(word for word in kept if not _ORDINAL.fullmatch(word)), *series)


def _abbreviates(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    if "".join(short) == "".join(long):
        return True
    if count_cjk("".join(short)):
        return False
    if len(short) == 1:
        return len(long) > 1 and _is_acronym(short[0], long)
    long = _without_country(long)
    short = _without_country(short)
    return len(short) == len(long) and all(map(_shortens, short, long))


def _without_country(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.sub(r" (?:united states(?: america)?|usa|u a|u s a)$", "", " ".join(words)).split())


def _shortens(short: str, long: str) -> bool:
    """`Natl` for `National`, `Haematol` for `Hematology`."""
    short, long = sorted((re.sub("[ao]e", "e", short), re.sub("[ao]e", "e", long)), key=len)
    letters = iter(long)
    contracted = len(short) <= 5 and short[0] == long[0] and short[-1] == long[-1]
    return long.startswith(short) or (contracted and all(letter in letters for letter in short))


def _is_acronym(acronym: str, words: tuple[str, ...]) -> bool:
    """`JAMA`, `NeurIPS`, and `PNAS`, whose P stands for a word that is otherwise ignored."""
    words = _without_country(words)
    if not 1 < len(words) <= len(acronym) <= 10:
        return False
    pattern = "".join(f"{w[0]}(?:{w[1:2]}(?:{w[2:3]}(?:{w[3:4]})?)?)?" for w in words)
    return bool(re.fullmatch(f"p?{pattern}", acronym))
