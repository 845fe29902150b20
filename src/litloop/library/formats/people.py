"""Names as exports write them, and as we write them so that nothing has to be guessed."""

import re
from collections.abc import Iterable
from functools import lru_cache

from litloop.works.markup import plain_text
from litloop.works.names import parse_author, parse_authors
from litloop.works.record import Author

_NOBODY = re.compile(r"others|et\.? ?al\.?|等|none|nan|\[anonymous\]|\[no .*\]|\W*", re.IGNORECASE)
_LIST = re.compile(r"[;；|、，]|^[^,]*+,[^,]*+,\W*+\w|\bet\.? al\b|[\u4e00-\u9fff]{2}, ?[\u4e00-\u9fff]{2}")
# Most names, and much quicker to read than the others.
_PLAIN = re.compile(r"([A-Z][a-zß-öø-ÿ]+), ([A-Z][a-zß-öø-ÿ]*\.?(?: ?[A-Z]\.?){0,2})")
_EXACT = re.compile(r"((?:[^,]|,,)*)(,?) ?(.*)")


def read_name_lines(lines: Iterable[str]) -> list[Author]:
    """One name a line, though CNKI and some people put them all on one."""
    return [author for line in lines for author in _read_line(line)]


def read_name_list(cell: str) -> list[Author]:
    """All names in one cell, whatever separates them."""
    return [author for author in parse_authors(plain_text(cell)) if not _NOBODY.fullmatch(str(author))]


@lru_cache(maxsize=20_000)
def _read_line(line: str) -> tuple[Author, ...]:
    if plain := _PLAIN.fullmatch(line):
        return (Author(family=plain[1], given=plain[2]),)
    # DBLP numbers namesakes: "Wei Wang 0001".
    line = re.sub(r" 0\d{3}$|(?<=\w) 0\d{3}(?=,)", "", plain_text(line))
    if _NOBODY.fullmatch(line):
        return ()
    if line.endswith(",") and " " in line and "," not in line[:-1].replace(",,", ""):
        return (read_exact_name(line),)
    return parse_authors(line) if _LIST.search(line) else (parse_author(line),)


def exact_name(author: Author) -> str:
    """EndNote's convention: an organisation ends in a comma, and a comma inside a name is doubled."""
    family = author.family.replace(",", ",,")
    if author.organisation:
        return f"{family},"
    return f"{family}, {author.given}" if author.given else family


def read_exact_name(text: str) -> Author:
    family, comma, given = _EXACT.findall(text)[0]
    return Author(family=family.replace(",,", ","), given=given, organisation=bool(comma and not given))
