"""The one record matcher: are two records the same work?"""

from litloop.works.comparison import IDENTIFIERS, Comparison, first_number
from litloop.works.people import family_key
from litloop.works.record import Work
from litloop.works.script import word_set
from litloop.works.titles import Likeness, read_title
from litloop.works.venues import page_range
from litloop.works.versions import is_preprint

_TITLE = {
    Likeness.SAME: "same title",
    Likeness.RESPELLED: "same title but for spelling",
    Likeness.SHORTENED: "same title but for a subtitle",
    Likeness.SIMILAR: "similar title",
}
_HEADINGS = word_set(
    "abstract abstracts acknowledgements announcements author authors back board book chapter comment "
    "commentary conclusion conclusions contents correction correspondence corresponding cover discussion "
    "editor editorial editors erratum foreword from front guest in index introduction issue letter letters "
    "matter news note notes obituary of page preface references reply response review reviews s special "
    "summary table this title to unknown untitled 前 言 序 编 者 按 目 录"
)
_STEM = 24
"""How many letters at either end of a title go into a look-up key."""


def blocks(work: Work) -> set[str]:
    """Look-up keys, of which two records of one work share at least one.

    The narrow keys still find a record when thousands share a wide one.
    """
    keys = {f"{name}:{value}" for name in IDENTIFIERS if (value := getattr(work, name))}
    title = read_title(work.title)
    author = family_key(work.authors[0]) if work.authors else ""
    page = span[0] if (span := page_range(work.pages)) else None
    volume = first_number(work.volume)
    if title.key:
        keys.add(f"title:{title.key}")
    if title.key and (author or work.year):
        keys.add(f"exact:{title.key}:{author}:{work.year}:{page}")
    if title.key and author:
        keys |= {f"start:{author}:{title.parts[0][:_STEM]}", f"end:{author}:{title.key[-_STEM:]}"}
    elif len(title.parts) > 1:
        keys.add(f"title:{title.parts[0]}")
    if page is not None and volume is not None:
        keys.add(f"place:{volume}:{page}:{work.year}")
    if page is not None and author:
        keys.add(f"page:{author}:{page}")
    return keys


def match(a: Work, b: Work) -> str | None:
    """Why the two records are one work, or None when they are not."""
    pair = Comparison(a, b)
    if pair.identifiers_conflict:
        return None
    if not pair.equal("doi") and pair.stages is False:
        return None
    return _by_identifier(pair) if pair.identifier else _by_description(pair)


def match_guess(guess: Work, other: Work) -> str | None:
    """As `match`, for what was read off a PDF, where only the title and identifiers can be relied on."""
    if reason := match(guess, other):
        return reason
    if guess.doi or guess.arxiv or len(read_title(guess.title).words) >= 5:
        return match(Work(title=guess.title, doi=guess.doi, arxiv=guess.arxiv), other)
    return None


def is_preprint_of(preprint: Work, published: Work) -> bool:
    """Whether the two are one study, before and after publication."""
    if preprint.published_doi and published.doi:
        return preprint.published_doi == published.doi != preprint.doi
    if not is_preprint(preprint) or is_preprint(published) is not False:
        return False
    pair = Comparison(preprint, published)
    if pair.title == Likeness.RELATED or pair.authors is False or pair.kinds is False:
        return False
    if pair.equal("arxiv"):
        return True
    in_time = not (preprint.year and published.year) or -1 <= published.year - preprint.year <= 6
    alike = pair.title >= Likeness.SHORTENED or (pair.title == Likeness.SIMILAR and bool(pair.abstracts))
    return in_time and alike and bool(pair.authors)


def is_correction(old: Work, new: Work) -> bool:
    """Whether an entry of a file was edited, as against replaced by another paper."""
    pair = Comparison(old, new)
    title = None if pair.title == Likeness.UNKNOWN else pair.title >= Likeness.SHORTENED
    place = False if False in (pair.volume, pair.pages, pair.venue) else pair.same_place or None
    aspects = [title, pair.authors, pair.equal("year"), pair.equal("doi"), place, pair.abstracts]
    one_change = aspects.count(False) <= 1 and True in aspects
    same_title = bool(title) and not _is_heading(new.title)
    if pair.equal("citekey"):
        return same_title or one_change
    anchored = same_title or bool(pair.equal("doi"))
    return bool(match(old, new)) or (anchored and one_change and aspects.count(True) >= 2)


def _by_identifier(pair: Comparison) -> str | None:
    """Identifiers get pasted on the wrong record, so the rest must not speak against it."""
    if pair.title == Likeness.RELATED:
        agrees = pair.footnote_mark
    elif pair.title == Likeness.DIFFERENT:
        # It may be a translation, or a later version of a preprint.
        explained = pair.same_place or bool(pair.equal("arxiv") and pair.abstracts)
        agrees = bool(pair.authors) and explained and pair.abstracts is not False
    elif pair.title >= Likeness.SHORTENED:
        agrees = pair.authors_may_agree or pair.same_place
    else:
        agrees = pair.authors is not False and (bool(pair.authors) or pair.abstracts is not False)
    return f"same {pair.identifier}" if agrees else None


def _by_description(pair: Comparison) -> str | None:
    if not (pair.a.title and pair.b.title):
        return None
    if (pair.volume is False and pair.pages is False) or not _years_fit(pair):
        return None
    if pair.same_place:
        agrees = _agree_in_place(pair)
    else:
        agrees = pair.kinds is not False and pair.title >= Likeness.SHORTENED and _agree_without_place(pair)
    return _reason(pair) if agrees else None


def _years_fit(pair: Comparison) -> bool:
    """A paper can be online for a year or two before it gets its volume."""
    apart = pair.years_apart or 0
    if apart <= 1:
        return True
    ahead_of_print = apart == 2 and pair.venue and pair.authors and bool(pair.a.volume) != bool(pair.b.volume)
    return bool(ahead_of_print or pair.same_place) and pair.title >= Likeness.RESPELLED


def _agree_in_place(pair: Comparison) -> bool:
    """Several letters or conference abstracts can share a page."""
    if pair.venue is False and not pair.authors:
        return pair.same_span and pair.title >= Likeness.RESPELLED
    if pair.title >= Likeness.SHORTENED:
        return pair.authors_may_agree and (pair.issue is not False or not _is_heading(pair.a.title))
    if pair.title == Likeness.RELATED:
        return pair.footnote_mark and pair.authors_may_agree and bool(pair.volume and pair.issue)
    if pair.title == Likeness.SIMILAR:
        return pair.authors_may_agree and (pair.same_span or pair.nearly_same_title)
    # A translated title.
    placed = pair.same_span and pair.volume and pair.venue is not False and pair.issue is not False
    return bool(placed and pair.authors) and pair.abstracts is not False


def _agree_without_place(pair: Comparison) -> bool:
    if pair.authors is False or _is_heading(pair.a.title) or _published_twice(pair):
        return False
    if pair.authors:
        near = not pair.years_apart or bool(pair.venue)
        return pair.title == Likeness.SAME or (near and pair.abstracts is not False)
    if pair.abstracts is not None:
        return pair.abstracts and pair.title >= Likeness.RESPELLED
    if pair.title == Likeness.SAME:
        return not pair.years_apart or bool(pair.a.authors or pair.b.authors)
    return min(len(read_title(work.title).words) for work in (pair.a, pair.b)) >= 6 and not pair.years_apart


def _published_twice(pair: Comparison) -> bool:
    """A conference abstract and the article, a reprint, or a column that recurs."""
    if pair.pages is False:
        one_issue = pair.volume and pair.venue and pair.issue is not False and pair.authors
        long_title = len(read_title(pair.a.title).words) >= 6
        return not (one_issue and (pair.pages_overlap or (pair.both_brief and long_title)))
    if pair.volume is False:
        return not (pair.pages and pair.venue)
    if pair.venue is False:
        return not (pair.volume and pair.issue) and not (pair.pages and pair.years_apart == 0)
    meeting_and_journal = {pair.a.kind, pair.b.kind} == {"paper-conference", "article-journal"}
    one_publication = pair.volume or (pair.venue and pair.years_apart == 0)
    return bool(pair.volume and pair.issue is False) or (meeting_and_journal and not one_publication)


def _is_heading(title: str) -> bool:
    """Whether thousands of works have this title."""
    return set(read_title(title).words) <= _HEADINGS


def _reason(pair: Comparison) -> str:
    aspects = {
        "authors": pair.authors,
        "year": pair.years_apart == 0,
        "venue": pair.venue,
        "volume": pair.volume,
        "pages": pair.pages,
    }
    same = ", ".join(name for name, agrees in aspects.items() if agrees)
    return "; ".join(filter(None, (_TITLE.get(pair.title), same and f"same {same}")))
