"""Writing a query in a service's own syntax, and naming the parts that the service cannot express."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

from litloop.sources.query import And, Field, Leaf, Node, Not, Or, Phrase, Query, Words
from litloop.sources.results import SourceError

# Services that demand every word find nothing for a question until these are gone.
_FILLER = frozenset(
    """a about an and any are as at be been being between but by can could did do does for from had has have
    how if in into is it its known may might not of on or should so such than that the their them there
    these they this those to versus vs was we were what when where whether which who whom whose why will
    with would you""".split()  # noqa: SIM905
)
_SYNTAX = re.compile(r"[\"{}\[\]()\\:,;|~^!?<>=&/]+")
_OPERATOR = re.compile(r"and|or|not|andnot", re.IGNORECASE)
_FEWEST_TO_LOOSEN = 5
_LONGEST_PROSE = 600
"""Bytes. With its operators, and encoded, it must fit a URL and OpenAlex's 1,500 characters."""
_NOTHING_WANTED = "The query asks for no word or phrase. Add something to look for."


@dataclass(frozen=True)
class Translation:
    text: str
    gaps: tuple[str, ...] = ()
    """A sentence for each part of the query that was changed or left out."""


def keywords(words: tuple[str, ...]) -> list[str]:
    """The words that carry meaning. `WHO` and the `A` of `vitamin A` do."""
    kept = [
        word
        for place, word in enumerate(words)
        if word.lower() not in _FILLER or (word.isupper() and (place > 0 or len(word) > 1))
    ]
    return kept or list(words)


def loosened(query: Query) -> Query | None:
    """For long prose, the query that any one of its words satisfies."""
    if not (isinstance(query.root, Words) and query.is_prose):
        return None
    words = dict.fromkeys(keywords(query.root.words))
    if len(words) < _FEWEST_TO_LOOSEN:
        return None
    return replace(query, root=Or(tuple(Words((word,)) for word in words)))


def shortened(query: Query) -> Query | None:
    """For prose that is too long to send, such as a pasted abstract, the query of its first keywords."""
    if (
        not (isinstance(query.root, Words) and query.is_prose)
        or len(query.wanted.encode(errors="replace")) <= _LONGEST_PROSE
    ):
        return None
    # Chinese has no spaces, so a whole paragraph can be one word.
    words = [word[: _LONGEST_PROSE // 4] for word in dict.fromkeys(keywords(query.root.words))]
    sizes = accumulate(len(word.encode(errors="replace")) + 1 for word in words)
    kept = [word for word, size in zip(words, sizes, strict=True) if size <= _LONGEST_PROSE + 1]
    return replace(query, root=Words(tuple(kept)))


def without_syntax(text: str) -> str:
    """Users' words with nothing in them that a service would read as syntax."""
    return " ".join(_SYNTAX.sub(" ", text).split())


def as_words(query: Query) -> Translation:
    """For a service that only ranks by words."""
    if query.raw:
        return Translation(query.text)
    if not query.wanted:
        raise SourceError("rejected", _NOTHING_WANTED)
    gap = "It has no phrases, operators, fields or wildcards, so it ranked by the wanted words alone."
    return Translation(query.wanted, () if query.is_prose and "*" not in query.text else (gap,))


@dataclass(frozen=True)
class Dialect:
    """A Boolean syntax. Every group is bracketed, since services disagree on precedence."""

    fields: Mapping[Field, str]
    """How a term is written in each field, with `{}` for the term."""
    but_not: str = "NOT"
    side_by_side: str = " AND "
    """What joins bare words."""
    shortest_stem: int | None = None
    """How many letters must stand before `*`; None when there are no wildcards."""

    def write(self, query: Query) -> Translation:
        """The query's terms, without its years. A raw query passes untouched."""
        if query.raw:
            return Translation(query.text)
        gaps: list[str] = []
        text = self._node(query.root, gaps, outermost=True) if query.root else ""
        if not text:
            raise SourceError("rejected", _NOTHING_WANTED)
        return Translation(text, tuple(dict.fromkeys(gaps)))

    def _node(self, node: Node, gaps: list[str], outermost: bool = False) -> str:
        if isinstance(node, Not):
            gaps.append("It cannot search for the mere absence of a term, so that NOT was left out.")
            return ""
        unwanted: list[str] = []
        if isinstance(node, Words | Phrase):
            joint, wanted = self.side_by_side, self._terms(node, gaps)
        elif isinstance(node, And) and not all(isinstance(part, Not) for part in node.parts):
            joint = " AND "
            wanted = [self._node(part, gaps) for part in node.parts if not isinstance(part, Not)]
            unwanted = [self._node(part.part, gaps) for part in node.parts if isinstance(part, Not)]
        else:
            joint, wanted = " OR ", [self._node(part, gaps) for part in node.parts]
        wanted, unwanted = [*filter(None, wanted)], [*filter(None, unwanted)]
        if wanted and unwanted:
            joint, wanted = f" {self.but_not} ", [_group(wanted, joint), _group(unwanted, " OR ")]
        return joint.join(wanted) if outermost else _group(wanted, joint)

    def _terms(self, leaf: Leaf, gaps: list[str]) -> list[str]:
        if leaf.field not in self.fields:
            gaps.append(f"It cannot limit a term to the {leaf.field}, so “{leaf.text}” was sought anywhere.")
        template = self.fields.get(leaf.field, self.fields["any"])
        words = keywords(leaf.words) if isinstance(leaf, Words) and leaf.field != "author" else None
        terms = [self._term(text, isinstance(leaf, Phrase), gaps) for text in words or [leaf.text]]
        return [template.format(term) for term in terms if term]

    def _term(self, text: str, phrase: bool, gaps: list[str]) -> str:
        stem = without_syntax(text.replace("*", " "))
        bare = not phrase and re.fullmatch(r"\w+", stem) and not _OPERATOR.fullmatch(stem)
        if bare and text.endswith("*") and self.shortest_stem and len(stem) >= self.shortest_stem:
            return f"{stem}*"
        if "*" in text:
            gaps.append(f"It cannot take the wildcard in “{text}”, so it searched for “{stem}”.")
        return stem if bare or not stem else f'"{stem}"'


def _group(parts: list[str], joint: str) -> str:
    return f"({joint.join(parts)})" if len(parts) > 1 else "".join(parts)
