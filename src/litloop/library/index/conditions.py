"""The query language as conditions on the index's records."""

import re
from collections.abc import Iterable

from tantivy import FieldType, Occur, Query

from litloop.library.index.schema import SCHEMA, UNDATED, tagged
from litloop.library.terms import is_ideographic, keywords, prepare, terms
from litloop.sources import query as language
from litloop.sources.query import And, Node, Not, Or, Phrase, Words

_FIELDS = {"any": ("text", "whole", "author"), "title": ("title",), "author": ("author",)}
_ALL_NEEDED_UP_TO = 4
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")


def all_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def any_of(queries: Iterable[Query], at_least: int = 1) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries], at_least)


def without(query: Query, unwanted: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, unwanted)])


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)


def in_sequence(field: str, sequence: list[str]) -> Query:
    if len(sequence) > 1:
        return Query.phrase_query(SCHEMA, field, list(sequence))
    return Query.term_query(SCHEMA, field, sequence[0], "freq") if sequence else Query.empty_query()


def within_years(query: language.Query) -> list[Query]:
    """No condition, or one that also admits works whose year is unknown."""
    if query.from_year is None and query.to_year is None:
        return []
    first, last = (max(-9999, min(year, 9999)) for year in (query.from_year or -9999, query.to_year or 9999))
    return [any_of([Query.range_query(SCHEMA, "year", FieldType.Integer, first, last), tagged(UNDATED)])]


def requirement(query: language.Query) -> Query | None:
    """What a work must satisfy, or None for prose, which only ranks."""
    if query.root is None or query.is_prose:
        return None
    if isinstance(query.root, And) and not _OPERATOR.search(query.text):
        # In a question with a quoted phrase, the phrase is required and the words around it are prose.
        parts = (part for part in query.root.parts if not (isinstance(part, Words) and part.field == "any"))
        return all_of(*strict) if (strict := [_condition(part) for part in parts]) else None
    return _condition(query.root)


def _condition(node: Node) -> Query:
    match node:
        case And(parts):
            return all_of(*map(_condition, parts))
        case Or(parts):
            return any_of(map(_condition, parts))
        case Not(part):
            return without(Query.all_query(), _condition(part))
        case Phrase(text, field):
            return any_of(in_sequence(name, terms(text)) for name in _FIELDS[field])
        case Words(words, field):
            telling = set(keywords(node.text))
            wanted = [word for word in words if telling.intersection(terms(word))]
            # A whole sentence beside an operator is not meant word for word.
            needed = len(wanted) if len(wanted) <= _ALL_NEEDED_UP_TO else (len(wanted) + 1) // 2
            return any_of((any_of(_word(name, word) for name in _FIELDS[field]) for word in wanted), needed)


def _word(field: str, word: str) -> Query:
    sequence = terms(word)
    if word.endswith("*") and len(sequence) == 1:
        return starting_with(field, word)
    if len(sequence) > 2 * _ALL_NEEDED_UP_TO and any(map(is_ideographic, sequence)):
        pairs = [term for term in keywords(word) if len(term) > 1]
        return any_of((in_sequence(field, [pair]) for pair in pairs), (len(pairs) + 1) // 2)
    return in_sequence(field, sequence)


def starting_with(field: str, word: str) -> Query:
    """The index holds stems, which can be shorter than the prefix: `therapy*` must find `therapi`."""
    prefix = "".join(filter(str.isalnum, prepare(word)))[:40]
    stem = "".join(terms(word))[:40]
    return Query.regex_query(SCHEMA, field, f"{prefix}.*|{stem}{'.*' if len(stem) == len(prefix) else ''}")
