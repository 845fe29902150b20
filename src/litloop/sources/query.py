"""The one query language. Any text parses, so plain prose is always a valid query.

    "gut microbiome" AND (depression OR anxi*) NOT mice author:Cryan year:2015-2020

Operators count only in capitals. A run of bare words binds tightest, then NOT, AND and OR.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

Field = Literal["any", "title", "author"]


@dataclass(frozen=True)
class Words:
    """Bare words, in any order. A word may end in `*`."""

    words: tuple[str, ...]
    field: Field = "any"

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True)
class Phrase:
    """Words that must stand together."""

    text: str
    field: Field = "any"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    part: "Node"


Leaf = Words | Phrase
Node = Words | Phrase | And | Or | Not


@dataclass(frozen=True)
class Query:
    text: str
    """As it was typed."""
    root: Node | None
    """None when the text holds nothing to search for."""
    from_year: int | None = None
    to_year: int | None = None
    raw: bool = False
    """The text is in a service's own syntax, and was not parsed."""

    @property
    def is_prose(self) -> bool:
        """Whether it is only bare words, with no phrase, operator or field."""
        return isinstance(self.root, Words) and self.root.field == "any"

    @property
    def wanted(self) -> str:
        """The words and phrases that are not negated, as plain text for ranking."""
        return " ".join(leaf.text for leaf in leaves(self.root)).replace("*", "")

    def between(self, from_year: int | None, to_year: int | None) -> "Query":
        """The query under further year bounds; the narrower of each pair holds."""
        starts = [year for year in (self.from_year, from_year) if year is not None]
        ends = [year for year in (self.to_year, to_year) if year is not None]
        return replace(self, from_year=max(starts, default=None), to_year=min(ends, default=None))

    def admits(self, year: int | None) -> bool:
        """Whether a year lies within the bounds. An unknown year does."""
        return year is None or (self.from_year or year) <= year <= (self.to_year or year)


def leaves(node: Node | None, negated: bool = False) -> Iterator[Leaf]:
    """The words and phrases that are asked for or, with `negated`, those that are ruled out."""
    match node:
        case And(parts) | Or(parts):
            for part in parts:
                yield from leaves(part, negated)
        case Not(part):
            yield from leaves(part, not negated)
        case Words() | Phrase() if not negated:
            yield node


_MAX_DEPTH = 30
_OPERATORS = {"AND", "OR", "NOT"}
_FIELDS: dict[str, Field] = {
    "title:": "title",
    "author:": "author",
    "TITLE": "title",
    "AUTH": "author",
    "TITLE-ABS-KEY": "any",
    "TITLE-ABS": "any",
}
_TOKEN = re.compile(
    r"""(?P<phrase>["“„][^"“”„]*["”“])
      | (?P<years>\b(?i:year):(?:\d{4}(?:(?:-|–|\.\.)(?:\d{4})?)?|(?:-|–|\.\.)\d{4})(?!\w)
                | \b(?i:(?:pub)?year)\s*(?:[<>]=?|=)\s*\d{4}\b)
      | (?P<field>\b(?:title|author):(?=[\w"“(])|\b(?:TITLE(?:-ABS(?:-KEY)?)?|AUTH)(?=\s?\())
      | (?P<bracket>[()（）])
      | (?P<word>[^\s()（）"“”„]+)""",
    re.VERBOSE,
)
_WORD = re.compile(r"\w(?:.*\w)?(?:\*|\+{1,2}|\#)?")

_Token = tuple[str, str]


def parse(text: str) -> Query:
    """Read a query. Stray quotes, brackets and operators are passed over."""
    query, tokens = Query(text, None), []
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "years":
            query = query.between(*_bounds(found[0]))
        elif token := _token(found.lastgroup or "", found[0]):
            tokens.append(token)
    if all(kind in ("word", "(", ")") for kind, _ in tokens):
        # Without an operator, brackets are punctuation.
        words = tuple(value for kind, value in tokens if kind == "word")
        return replace(query, root=Words(words) if words else None)
    return replace(query, root=_Parser(_balanced(tokens)).either("any"))


def _bounds(text: str) -> tuple[int | None, int | None]:
    years = [int(year) for year in re.findall(r"\d{4}", text)]
    strict = int("=" not in text)
    if ">" in text:
        return years[0] + strict, None
    if "<" in text:
        return None, years[0] - strict
    open_start, open_end = ":" in text and not text.split(":")[1][0].isdigit(), not text[-1].isdigit()
    return None if open_start else min(years), None if open_end else max(years)


def _token(kind: str, text: str) -> _Token | None:
    if kind == "bracket":
        return "(" if text in "(（" else ")", text
    if kind == "phrase":
        return (kind, " ".join(text[1:-1].split())) if re.search(r"\w", text) else None
    if kind == "field":
        return kind, text
    if text in _OPERATORS:
        return text, text
    word = _WORD.search(text)
    return (kind, word[0]) if word else None


def _balanced(tokens: list[_Token]) -> list[_Token]:
    """Without closing brackets that close nothing, or brackets nested beyond reason."""
    kept, depth = [], 0
    for token in tokens:
        if token[0] == "(":
            depth += 1
        if token[0] not in ("(", ")") or 0 < depth <= _MAX_DEPTH:
            kept.append(token)
        if token[0] == ")":
            depth = max(depth - 1, 0)
    return kept


def _joined(kind: type[And] | type[Or], parts: list[Node | None]) -> Node | None:
    flat = [inner for part in parts if part for inner in (part.parts if isinstance(part, kind) else (part,))]
    return kind(tuple(flat)) if len(flat) > 1 else next(iter(flat), None)


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = tokens[::-1]

    def _next_is(self, *kinds: str) -> bool:
        return bool(self._tokens) and self._tokens[-1][0] in kinds

    def _take(self, kind: str) -> str | None:
        return self._tokens.pop()[1] if self._next_is(kind) else None

    def either(self, field: Field) -> Node | None:
        parts = [self._every(field)]
        while self._take("OR"):
            parts.append(self._every(field))
        return _joined(Or, parts)

    def _every(self, field: Field) -> Node | None:
        parts: list[Node | None] = []
        while self._tokens and not self._next_is("OR", ")"):
            negated = False
            while self._next_is("AND", "NOT"):
                negated ^= self._tokens.pop()[0] == "NOT"
            part = self._operand(field)
            parts.append(Not(part) if part and negated else part)
        return _joined(And, parts)

    def _operand(self, field: Field) -> Node | None:
        prefix = self._take("field")
        field = _FIELDS[prefix] if prefix else field
        if self._take("("):
            group = self.either(field)
            self._take(")")
            return group
        if phrase := self._take("phrase"):
            return Phrase(phrase, field)
        words: list[str] = []
        # A field prefix covers one word; more need quotes or brackets.
        while not (prefix and words) and (word := self._take("word")):
            words.append(word)
        return Words(tuple(words), field) if words else None
