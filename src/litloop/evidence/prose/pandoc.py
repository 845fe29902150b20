"""Citation syntax: Pandoc's forms, and LaTeX's `\\cite` family."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from litloop.works.script import CJK

_KEY = r"\w(?:\w|[:.#$%&+?<>~/-](?=\w))*"
_PLAIN_KEY = re.compile(_KEY)
# After a letter or digit, `@` is part of an e-mail address or a name such as nDCG@10. Chinese has no spaces.
_MENTION = re.compile(rf"(?<![^\W_{CJK}])(?<![\\@/])-?@(?:\{{(?P<odd>[^{{}}\n]{{1,200}})\}}|(?P<key>{_KEY}))")
_CITATION = re.compile(
    r"(?P<latex>\\(?P<command>[A-Za-z]*[cC]ite[A-Za-z]*)\*?(?P<notes>(?:\[[^\]]*\]){0,2})\{(?P<keys>[^{}]+)\})"
    r"|(?P<group>[\[【［](?:[^\[\]【】［］{}]|\{[^{}]*\}){2,2000}[\]】］])"
    r"|(?P<bare>-?@)"
)
_NARRATIVE_COMMANDS = {"citet", "textcite", "citeauthor", "citealt"}
_SUFFIX = re.compile(r"\s?\[([^\[\]@^]{1,40})\](?!\()")
_PAGES = re.compile(
    r"(?:\b(?:pp?\.?|pages?)[\s~]*|第\s*(?=[\d\s,–-]+页)|^[,，\s]*(?=[\d\s,–-]+$))"
    r"(\d{1,6}(?:\s*(?:[-–]{1,2}|,)\s*\d{1,6})*)",
    re.IGNORECASE,
)
_RUN_ON = re.compile(f"[{CJK}]")

IsKey = Callable[[str], bool]


@dataclass(frozen=True)
class Cite:
    key: str
    pages: tuple[range, ...] = ()
    """The pages that its locator names."""


@dataclass(frozen=True)
class Citation:
    start: int
    end: int
    cites: tuple[Cite, ...]
    narrative: bool = False
    """It stands for the authors in the sentence, as in `@reed2020 found`."""
    aside: str = ""
    """Whatever else stands in its brackets, other than page numbers."""


def cite(key: str) -> str:
    return f"@{key}" if _PLAIN_KEY.fullmatch(key) else f"@{{{key}}}"


def find_citations(text: str, is_key: IsKey) -> Iterator[Citation]:
    """`is_key` settles where a key ends when Chinese follows it without a space."""
    position = 0
    while match := _CITATION.search(text, position):
        if match["latex"]:
            citation = _latex(match)
        elif match["group"]:
            citation = _group(match, is_key)
        else:
            citation = _narrative(text, match.start(), is_key)
        position = citation.end if citation else match.start() + 1
        if citation:
            yield citation


def _latex(match: re.Match[str]) -> Citation | None:
    command = match["command"].lower()
    pages = _pages(match["notes"].rpartition("[")[2].rstrip("]"))
    cites = tuple(Cite(key.strip(), pages) for key in match["keys"].split(",") if key.strip())
    if command == "nocite" or not cites:
        return None
    return Citation(*match.span(), cites, narrative=command in _NARRATIVE_COMMANDS)


def _group(match: re.Match[str], is_key: IsKey) -> Citation | None:
    inside = match[0][1:-1]
    mentions = [(mention.start(), *_key(mention, is_key)) for mention in _MENTION.finditer(inside)]
    if not mentions:
        return None
    cites, aside = [], [inside[: mentions[0][0]]]
    ends = [start for start, _, _ in mentions[1:]] + [len(inside)]
    for (_, key, key_end), end in zip(mentions, ends, strict=True):
        suffix, _, next_prefix = inside[key_end:end].replace("；", ";").partition(";")
        cites.append(Cite(key, _pages(suffix)))
        aside += [_PAGES.sub("", suffix).strip(",，页 "), next_prefix]
    return Citation(*match.span(), tuple(cites), aside=" ".join(" ".join(aside).split()))


def _narrative(text: str, start: int, is_key: IsKey) -> Citation | None:
    mention = _MENTION.match(text, start)
    if not mention:
        return None
    key, end = _key(mention, is_key)
    if key.replace(".", "").isdigit() and not is_key(key):
        return None  # "sampled @10 Hz"
    suffix = _SUFFIX.match(text, end)
    pages = _pages(suffix[1]) if suffix and not suffix[1].isdigit() else ()
    return Citation(start, suffix.end() if suffix and pages else end, (Cite(key, pages),), narrative=True)


def _key(mention: re.Match[str], is_key: IsKey) -> tuple[str, int]:
    """The key, and where it ends."""
    if mention["odd"]:
        return mention["odd"], mention.end()
    key, start = mention["key"], mention.start("key")
    cuts = [cut.start() for cut in _RUN_ON.finditer(key, 1, 80)]
    if cuts and not is_key(key):
        known = (key[:cut] for cut in reversed(cuts) if is_key(key[:cut]))
        key = next(known, key[: cuts[0]] if key[0].isascii() else key)
    return key, start + len(key)


def _pages(locator: str) -> tuple[range, ...]:
    match = _PAGES.search(locator)
    runs = [re.findall(r"\d+", run) for run in match[1].split(",")] if match else []
    return tuple(range(int(run[0]), max(int(run[0]), int(run[-1])) + 1) for run in runs)
