"""Tying citations such as `(Li and Wu, 2019a; Reed 2020)` and `Reed et al. (2020)` to the list's entries."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from litloop.evidence.manuscripts.located import Edit, Located
from litloop.evidence.manuscripts.manuscript import Dangling, citation
from litloop.evidence.references.bylines import CAPITAL, NAME_WORD, PARTICLE, YEAR
from litloop.evidence.references.reference import Reference
from litloop.works.names import parse_author
from litloop.works.people import same_person
from litloop.works.record import Author
from litloop.works.script import CJK, count_cjk, word_set

_NAME = rf"(?:(?:{PARTICLE}*{NAME_WORD} (?:(?:of|for|on) )?){{0,5}}{PARTICLE}*{NAME_WORD}|[{CJK}]{{2,12}})"
_NAMES = re.compile(
    rf"(?<![^\W\d{CJK}])(?P<names>{_NAME}(?:(?:, |、){_NAME}){{0,5}}(?:,? ?(?:and|&|und|和|与) ?{_NAME})?)"
    r"(?P<others>,? [*_]?et\.? al\.?[*_]?| and (?:colleagues|co-?workers)| ?等人?)?(?:['’]s?)?[,，]? ?$"
)
_BETWEEN_NAMES = re.compile(rf"(?:,? |(?<=[{CJK}]))(?:and|und) |,? ?& ?|, |、|(?<=\w\w)[和与](?=\w\w)")
# What sets "Reed (2019) found" apart from "in Germany (2019)".
_AS_AN_AUTHOR = re.compile(
    r"(?:\b(?:[Bb]y|[Ss]ee|[Aa]ccording to|[Ff]ollowing) \S+|['’]s) ?\([^()]*\)"
    r"|\) (?:also |ha(?:s|ve) )?(?:found|show|argue|report|note|suggest|propose|claim|observe|describe"
    r"|conclude|demonstrate|writes|wrote|state|estimate|measure)"
)
_GROUP = re.compile(r"[(（\[]((?:[^()（）\[\]\n]|\n(?!\n)){4,700})[)）\]](?!\()")
_DATE = re.compile(
    rf"(?<![\w–/-])(?:(?P<year>{YEAR})(?P<letters>[a-z](?:, ?[a-z]\b)*)?|n\.d\.|in press)(?=\s*(?:[,，:]|$))"
)
_LOCATOR = re.compile(r"[,:] ?(?:(?:pp?|ch|chap|sec|para)\.? ?)?\d[\d–, -]*$")
_ASIDE = re.compile(r"(?:e\.g\.|i\.e\.|cf\.|see|also|for example|reviewed in|[\W_])*", re.IGNORECASE)
_NOT_NAMES = word_set(
    "january february march april may june july august september october november december jan feb mar apr"
    " jun jul aug sep sept oct nov dec spring summer autumn fall winter in since from until before after"
    " version table figure accessed"
)


@dataclass(frozen=True)
class _Named:
    """The authors as a citation names them."""

    names: tuple[str, ...]
    others: bool
    start: int

    @property
    def typed(self) -> str:
        return f"{self.names[0]} et al." if self.others else " and ".join(self.names)


class AuthorYearTier:
    def __init__(self, body: Located, references: Sequence[Reference]) -> None:
        self._body = body
        self._references = references
        self._by_year: dict[int | None, list[Reference]] = defaultdict(list)
        for reference in references:
            self._by_year[reference.work.year].append(reference)
        self.dangling: list[Dangling] = []
        self.cited: set[str] = set()

    def tie(self) -> Located:
        return self._body.edited(
            [edit for group in _GROUP.finditer(self._body.text) if (edit := self._edit(group))]
        )

    def _edit(self, group: re.Match[str]) -> Edit | None:
        """The citations in one pair of brackets, with whatever else stood there kept beside them."""
        if "@" in group[1]:
            return None
        before = self._body.text[max(group.start() - 120, 0) : group.start()].rpartition("\n\n")[2]
        keys: list[str] = []
        kept = []
        named = None
        for part in re.split("[;；]", " ".join(group[1].split())):
            position, count = 0, len(keys)
            for date in _DATE.finditer(part):
                lead = part[position : date.start()]
                narrative = not any(map(str.isalpha, lead))
                if not narrative:
                    named = _named(lead)
                elif not keys:
                    named = _named(re.sub(r"\s+", " ", before))
                if named and (
                    found := self._keys(named, date, group.start(), narrative=narrative and not keys)
                ):
                    keys += found
                    kept.append("" if narrative else lead[: named.start])
                    position = date.end()
            kept.append(_LOCATOR.sub("", part[position:]) if len(keys) > count else part)
        if not keys:
            return None
        remarks = "; ".join(text.strip(" ,") for text in kept if not _ASIDE.fullmatch(text))
        return group.start(), group.end(), (f"({remarks}) " if remarks else "") + citation(keys)

    def _keys(self, named: _Named, date: re.Match[str], offset: int, *, narrative: bool) -> list[str]:
        year = int(date["year"]) if date["year"] else None
        keys = []
        for letter in re.findall("[a-z]", date["letters"] or "") or [""]:
            if reference := self._find(named, year, letter):
                self.cited.add(reference.key)
                keys.append(reference.key)
            elif year and (dangling := self._dangling(named, f"{year}{letter}", offset, narrative=narrative)):
                self.dangling.append(dangling)
                keys += [dangling.key] * dangling.sure
        return keys

    def _find(self, named: _Named, year: int | None, letter: str) -> Reference | None:
        # Words of the sentence can pass for names: "In Europe, Reed and Wu (2020)".
        for names in (named.names[skip:] for skip in range(len(named.names))):
            found = [reference for reference in self._by_year[year] if _leads(names[0], reference)]
            lettered = [reference for reference in found if f"{year}{letter}" in reference.typed]
            if letter and not lettered:
                lettered = found[ord(letter) - ord("a") :][:1]
            if found := lettered if letter else found:
                # Of entries that the names cannot tell apart, each is taken to be cited in turn.
                return max(found, key=lambda ref: (_fit(names, named.others, ref), ref.key not in self.cited))
        return None

    def _dangling(self, named: _Named, date: str, offset: int, *, narrative: bool) -> Dangling | None:
        if narrative:
            names = named.names[-1:] if named.others else named.names[-2:]
            named = _Named(tuple(name.split()[-1] for name in names), named.others, 0)
        if named.names[-1].split()[-1].lower() in _NOT_NAMES:
            return None
        years = [
            str(ref.work.year) for ref in self._references if _leads(named.names[0], ref) and ref.work.year
        ]
        hint = f"The list has {named.names[0]} with {', '.join(dict.fromkeys(years))}." if years else ""
        surname = named.names[0].istitle() and " " not in named.names[0]
        end = self._body.text.find(")", offset)
        around = " ".join(self._body.text[max(offset - 40, 0) : end + 30].split())
        plain = surname and (not narrative or bool(_AS_AN_AUTHOR.search(around)))
        sure = bool(named.others or years or plain or len(named.names) > 1) and not (
            narrative and count_cjk(named.typed)
        )
        if not (sure or surname or count_cjk(named.typed)):
            # A method or a meeting, such as `ELMo (2018)`.
            return None
        key = re.sub(r"\W", "", named.names[0]) + date
        return Dangling(key, f"{named.typed} {date}", self._body.place(offset), sure, hint)


def _named(text: str) -> _Named | None:
    found = _NAMES.search(text)
    if not found:
        return None
    names = re.split(_BETWEEN_NAMES, found["names"])
    others = bool(found["others"]) or names[-1].endswith(("等", "等人"))
    bare = tuple(filter(None, (re.sub(r"(?:等人?|['’]s)$", "", name) for name in names)))
    return _Named(bare, others, found.start()) if bare else None


def _leads(name: str, reference: Reference) -> bool:
    """Whether `name`, or its last words, name the entry's first author."""
    people = reference.work.authors or reference.work.editors
    if not people:
        return reference.typed.lstrip('*“"').startswith(name)
    return _is(name, people[0]) or bool(re.match(rf"[^.]*[(\[]{re.escape(name)}[)\]]", reference.typed))


@lru_cache(maxsize=50_000)
def _is(name: str, author: Author) -> bool:
    if count_cjk(name):
        return name.endswith(author.family + author.given)
    if count_cjk(author.family):
        return False
    if author.organisation or parse_author(name).organisation:
        return same_person(Author(family=name, organisation=True), author)
    if re.fullmatch(rf"{CAPITAL}{{2,}}", name) and name == "".join(
        re.findall(CAPITAL, f"{author.given} {author.family}")
    ):
        return True
    return same_person(Author(family=name.split()[-1]), Author(family=author.family))


def _fit(names: Sequence[str], others: bool, reference: Reference) -> tuple[int, bool]:
    """Tells `Reed 2020`, `Reed and Wu 2020` and `Reed et al. 2020` apart."""
    authors = reference.work.authors
    many = len(authors) > 2 or reference.work.more_authors
    return sum(map(_is, names, authors)), many if others else len(authors) == len(names)
