"""Holding what an entry says against a record of the work that it seems to mean."""

import re
from collections.abc import Iterator, Sequence

from litloop.evidence.findings import Problem, Severity
from litloop.evidence.references.parsing import reread
from litloop.evidence.references.reference import Difference, Record, Reference
from litloop.evidence.references.venues import is_preprint, venues_agree
from litloop.works.names import parse_author
from litloop.works.people import comparable, same_person, strangers
from litloop.works.record import Author, Work
from litloop.works.titles import FILLER, Likeness, compare_titles, read_title
from litloop.works.venues import same_pages

_NAMES_SHOWN = 6


def as_cited(reference: Reference, record: Work) -> Work:
    """What the entry says. A typed one is read again in the light of the record."""
    return reread(reference.typed, reference.work, record.title) if reference.typed else reference.work


def compare(reference: Reference, record: Record) -> list[Problem]:
    """Every difference. What either side leaves out is no difference."""
    return list(_Comparison(reference, record).differences())


class _Comparison:
    def __init__(self, reference: Reference, record: Record) -> None:
        self._cited = as_cited(reference, record.work)
        self._known = record.work
        self._record = record
        self._typed = reference.typed
        # A preprint and its published version differ in year, venue and DOI, and rightly so.
        self._two_versions = is_preprint(self._cited) != is_preprint(self._known)

    def differences(self) -> Iterator[Problem]:
        yield from self._title()
        yield from self._authors()
        yield from self._year()
        yield from self._venue()
        yield from self._identifiers()

    def _differs(
        self, code: str, what: str, cited: object, found: object, severity: Severity = "fault"
    ) -> Difference:
        source = self._record.source
        return Difference(
            code=code,
            severity=severity,
            message=f"{what}: the entry has “{cited}”; {source} has “{found}”.",
            cited=str(cited),
            found=str(found),
            source=source,
        )

    def _title(self) -> Iterator[Problem]:
        cited, known = self._cited.title, self._known.title
        likeness = compare_titles(cited, known)
        if likeness in (Likeness.SAME, Likeness.UNKNOWN):
            return
        if likeness is Likeness.SHORTENED or (
            likeness is Likeness.RESPELLED and _only_spelling(cited, known)
        ):
            yield self._differs("title_differs", "The title is written differently", cited, known, "warning")
        else:
            yield self._differs("title_mismatch", "The title differs", cited, known)

    def _authors(self) -> Iterator[Problem]:
        cited, known = _people(self._cited.authors), _people(self._known.authors)
        cited, known = _legible(cited, known), _legible(known, cited)
        if (
            not (cited and known and comparable(cited[0], known[0]))
            or cited[0].organisation != known[0].organisation
        ):
            return
        if self._known.more_authors:
            cited = cited[: len(known)]
        both = (_listed(self._cited), _listed(self._known))
        if others := strangers(cited, known):
            yield self._differs("author_mismatch", f"Not among the authors ({_names(others)})", *both)
        elif not same_person(cited[0], known[0]):
            yield self._differs("author_mismatch", "The first author differs", *both)
        elif len(cited) < len(known) and not self._cited.more_authors:
            what = f"Authors are left out without “et al.” ({_names(strangers(known, cited))})"
            # Styles and databases do cut a long list after its first names.
            opening = all(map(same_person, cited, known)) and len(cited) >= (3 if self._typed else 6)
            yield self._differs("authors_incomplete", what, *both, "warning" if opening else "fault")
        elif not self._cited.more_authors and not all(map(same_person, cited, known)):
            yield self._differs("author_order", "The authors are in another order", *both, "warning")

    def _year(self) -> Iterator[Problem]:
        cited, known = self._cited.year, self._known.year
        if not (cited and known) or cited == known:
            return
        if self._two_versions:
            lag = cited - known if is_preprint(self._known) else known - cited
            excused = 0 < lag <= 3 and bool(self._cited.venue)
        else:
            # A service may date an article by its appearance online, and a preprint by its first version.
            excused = (
                abs(cited - known) == 1
                and (not self._record.trusted or _online_first(self._cited, self._known))
                and self._known.kind != "paper-conference"
            )
        if excused:
            yield self._differs(
                "year_differs", "The year may be that of another version", cited, known, "warning"
            )
        else:
            yield self._differs("year_mismatch", "The year differs", cited, known)

    def _venue(self) -> Iterator[Problem]:
        cited, known = self._cited, self._known
        if self._two_versions:
            return
        if not (is_preprint(cited) or venues_agree(cited, known)):
            # Without a volume or an "In", what follows a typed title may be anything.
            sure = not self._typed or bool(cited.volume) or cited.kind == "paper-conference"
            code = "venue_mismatch" if sure else "venue_differs"
            yield self._differs(
                code, "The venue differs", cited.venue, known.venue, "fault" if sure else "warning"
            )
        elif cited.volume.isdigit() and known.volume.isdigit() and int(cited.volume) != int(known.volume):
            yield self._differs("volume_differs", "The volume differs", cited.volume, known.volume, "warning")
        elif not same_pages(cited.pages, known.pages):
            yield self._differs("pages_differ", "The pages differ", cited.pages, known.pages, "warning")

    def _identifiers(self) -> Iterator[Problem]:
        cited, known = self._cited, self._known
        if cited.arxiv and known.arxiv and cited.arxiv != known.arxiv:
            yield self._differs("arxiv_mismatch", "The arXiv id differs", cited.arxiv, known.arxiv)
        if cited.pmid and known.pmid and cited.pmid != known.pmid:
            yield self._differs("pmid_mismatch", "The PMID differs", cited.pmid, known.pmid)


def _online_first(a: Work, b: Work) -> bool:
    """Whether the earlier is dated before the article had the volume that the later gives."""
    earlier, later = sorted((a, b), key=lambda work: work.year or 0)
    return bool(earlier.venue and later.volume and not earlier.volume)


def _only_spelling(a: str, b: str) -> bool:
    """Matching forgives "for" against "towards", a lost word and a plural; an audit must not."""
    first, second = (read_title(title).words for title in (a, b))
    small = [
        [word for word in words if word in FILLER and word not in ("a", "an")] for words in (first, second)
    ]
    changed = set(first) ^ set(second)
    return small[0] == small[1] and not any(f"{word}s" in changed for word in changed)


def _legible(authors: Sequence[Author], others: Sequence[Author]) -> list[Author]:
    """With each name that lost letters in some conversion, as in `Le?niak`, restored from the other list."""

    def restored(author: Author) -> Author:
        pattern = ".".join(map(re.escape, re.split("[?\ufffd]", author.family)))
        fitting = (other.family for other in others if re.fullmatch(pattern, other.family))
        return author.model_copy(update={"family": next(fitting, author.family)})

    return [restored(author) if re.search("[?\ufffd]", author.family) else author for author in authors]


def _people(authors: Sequence[Author]) -> Sequence[Author]:
    """Without study groups, which databases list or not, and sometimes take apart like a person's name."""
    groups = [
        a
        for a in authors
        if a.organisation or (" " in a.family and parse_author(f"{a.family} {a.given}").organisation)
    ]
    return [author for author in authors if author not in groups] or authors


def _names(authors: Sequence[Author]) -> str:
    more = len(authors) - _NAMES_SHOWN
    return "; ".join(map(str, authors[:_NAMES_SHOWN])) + (f" and {more} more" if more > 0 else "")


def _listed(work: Work) -> str:
    return _names(work.authors) + (" et al." if work.more_authors else "")
