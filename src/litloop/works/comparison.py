"""Two records side by side. Each aspect agrees (True), conflicts (False) or cannot be told (None)."""

import re
from functools import cached_property

from litloop.works.people import comparable, same_authors, share_names
from litloop.works.record import Work
from litloop.works.script import CJK, fold, script_of
from litloop.works.titles import Likeness, compare_titles, only_words_added, read_title, title_similarity
from litloop.works.venues import alike_venues, page_range
from litloop.works.versions import is_preprint

IDENTIFIERS = {
    "doi": "DOI",
    "arxiv": "arXiv id",
    "pmid": "PubMed id",
    "pmcid": "PMC id",
    "openalex": "OpenAlex id",
    "scopus": "Scopus id",
}
# Databases disagree within a family (is a paper in a book series a chapter?), seldom across.
_FAMILIES = {
    **dict.fromkeys(("article-journal", "paper-conference", "chapter", "article-magazine"), "paper"),
    **dict.fromkeys(("review", "review-book"), "review"),
    **dict.fromkeys(("dataset", "software"), "resource"),
    **{kind: kind for kind in ("book", "thesis", "patent")},
}
_TERM = re.compile(rf"[{CJK}]{{2}}|[^\W\d_{CJK}]{{5,}}")
_PLACEHOLDER = re.compile(r"\W*(?:anon(?:ymous)?|unknown|n/a|佚名)\W*$|\W*no author", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,6}")


class Comparison:
    def __init__(self, a: Work, b: Work) -> None:
        self.a, self.b = a, b

    @cached_property
    def identifier(self) -> str | None:
        """The name of an identifier that both carry."""
        return next((label for name, label in IDENTIFIERS.items() if self.equal(name)), None)

    @property
    def identifiers_conflict(self) -> bool:
        # OpenAlex and Scopus both hold some papers twice, so only these count.
        return self.equal("doi") is False or (
            not self.equal("doi") and False in (self.equal("pmid"), self.equal("arxiv"))
        )

    @cached_property
    def title(self) -> Likeness:
        return compare_titles(self.a.title, self.b.title)

    @property
    def footnote_mark(self) -> bool:
        """Whether a digit at the end of one title is all that sets them apart."""
        short, long = sorted((read_title(self.a.title), read_title(self.b.title)), key=lambda t: len(t.key))
        return short.role == long.role and long.key[:-1] == short.key and long.key[-1:].isdigit()

    @property
    def nearly_same_title(self) -> bool:
        return title_similarity(self.a.title, self.b.title) >= 0.85 and only_words_added(
            self.a.title, self.b.title
        )

    @cached_property
    def authors(self) -> bool | None:
        a, b = self.a.authors, self.b.authors
        if not (a and b and comparable(a[0], b[0])) or any(_PLACEHOLDER.match(x[0].family) for x in (a, b)):
            return None
        return same_authors(a, b)

    @property
    def authors_may_agree(self) -> bool:
        return self.authors is not False or share_names(self.a.authors, self.b.authors)

    @property
    def years_apart(self) -> int | None:
        return abs(self.a.year - self.b.year) if self.a.year and self.b.year else None

    @cached_property
    def venue(self) -> bool | None:
        a, b = self.a.venue, self.b.venue
        known = all(venue and not _PLACEHOLDER.match(venue) for venue in (a, b))
        return alike_venues(a, b) if known and script_of(a) == script_of(b) else None

    @cached_property
    def volume(self) -> bool | None:
        same = _same_number(self.a.volume, self.b.volume)
        # The year stands in for a volume that a database does not know.
        return None if not same and any(w.volume == str(w.year) for w in (self.a, self.b)) else same

    @cached_property
    def issue(self) -> bool | None:
        return _same_number(self.a.issue, self.b.issue)

    @cached_property
    def pages(self) -> bool | None:
        a, b = page_range(self.a.pages), page_range(self.b.pages)
        if not (a and b):
            return None
        if a[0] == b[0]:
            return True
        if bool(self.a.volume) != bool(self.b.volume) and not (b if self.a.volume else a)[1] and self.venue:
            # A lone number without a volume is seldom a page.
            return None
        # An article without page numbers is given 1-15, a page count or an article number instead.
        unpaged = any(first == 1 or first > 20_000 for first, _ in (a, b))
        return None if unpaged and self.volume is not False else False

    @property
    def pages_overlap(self) -> bool:
        a, b = page_range(self.a.pages), page_range(self.b.pages)
        if not (a and b):
            return False
        return max(a[0], b[0]) <= min(a[1] or a[0], b[1] or b[0]) or (a[1] is not None and a[1] == b[1])

    @property
    def both_brief(self) -> bool:
        """Whether each is given two pages at most, or an article number."""
        spans = [page_range(work.pages) for work in (self.a, self.b)]
        return all(span and (span[1] or span[0]) - span[0] in (0, 1) for span in spans)

    @property
    def same_place(self) -> bool:
        """Whether both point at one spot in one publication."""
        if not self.pages or self.volume is False:
            return False
        return bool(self.volume or self.venue or (self.same_span and self.years_apart == 0 and self.authors))

    @property
    def same_span(self) -> bool:
        """Whether both fill the same several pages, which two items in one publication cannot."""
        span = page_range(self.a.pages)
        several = span is not None and span[0] > 1 and (span[1] or 0) > span[0] + 1
        return several and span == page_range(self.b.pages) and self.volume is not False

    @property
    def kinds(self) -> bool | None:
        a, b = _FAMILIES.get(self.a.kind), _FAMILIES.get(self.b.kind)
        return a == b if a and b else None

    @property
    def stages(self) -> bool | None:
        """Whether both are preprints, or both published."""
        a, b = is_preprint(self.a), is_preprint(self.b)
        return None if a is None or b is None else a == b or bool(self.venue)

    @cached_property
    def abstracts(self) -> bool | None:
        return same_abstract(self.a.abstract, self.b.abstract)

    def equal(self, field: str) -> bool | None:
        a, b = getattr(self.a, field), getattr(self.b, field)
        return bool(a == b) if a and b else None


def same_abstract(a: str, b: str) -> bool | None:
    """Whether most terms of the shorter are in the longer."""
    shorter, longer = sorted((terms(a), terms(b)), key=len)
    if not shorter or script_of(a[:200]) != script_of(b[:200]):
        return None
    return len(shorter & longer) >= 0.6 * len(shorter)


def terms(text: str) -> set[str]:
    """The words that are long enough to tell what a text is about."""
    return set(_TERM.findall(fold(text[:3000])))


def first_number(text: str) -> int | None:
    """`14` of `Volume 14` or `14 Suppl 2`."""
    found = _NUMBER.search(text)
    return int(found[0]) if found else None


def _same_number(a: str, b: str) -> bool | None:
    x, y = first_number(a), first_number(b)
    return None if x is None or y is None else x == y
