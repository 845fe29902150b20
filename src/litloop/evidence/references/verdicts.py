"""From the records that were found, and the sources that failed, to the verdict on a reference."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from litloop.evidence.findings import Problem
from litloop.evidence.references.comparing import as_cited, compare
from litloop.evidence.references.reference import (
    Checked,
    Difference,
    Record,
    Reference,
    Status,
    fault,
    warning,
)
from litloop.evidence.references.venues import is_preprint, same_spot
from litloop.works.identifiers import parse_arxiv
from litloop.works.people import same_authors
from litloop.works.record import Work
from litloop.works.script import script_of
from litloop.works.titles import Likeness, compare_titles, read_title, title_similarity

_POORLY_INDEXED = {
    "book": "books", "chapter": "book chapters", "thesis": "theses", "report": "reports", "speech": "talks",
    "webpage": "web pages", "post-weblog": "web pages", "software": "software", "dataset": "data sets",
    "patent": "patents", "standard": "standards", "legislation": "laws", "legal_case": "court decisions",
    "article-newspaper": "newspapers", "article-magazine": "magazines",
    "manuscript": "unpublished work", "personal_communication": "unpublished work",
}  # fmt: skip
_LEAVES_OPEN = ("doi_unconfirmed", "venue_unconfirmed")


@dataclass
class Inquiry:
    """All that was learnt about one reference."""

    records: list[Record] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)
    """The sources that were searched for it, and answered."""
    failures: dict[str, str] = field(default_factory=dict)
    """By source, why it gave no answer."""
    reached: bool = False
    """Whether any service answered."""
    doi_registered: bool | None = None
    """What doi.org says, if it was asked."""
    closed: bool = False
    """The trusted records decide alone."""


class _Fit(IntEnum):
    OTHER = 0
    NEAR = 1
    """The same people and a similar title, or the same title from other people."""
    SAME = 2


def decide(reference: Reference, inquiry: Inquiry) -> Checked:
    checked = _against_records(reference, inquiry)
    if reference.work.retracted and checked.status != "retracted":
        checked.status = "retracted"
        checked.problems[:0] = _notices(Record(reference.work, "the entry itself says so"), [], reference)
    return checked


def _against_records(reference: Reference, inquiry: Inquiry) -> Checked:
    fits = [(record, fit) for record in inquiry.records if (fit := _fit(reference, record.work))]
    if not inquiry.closed and (inquiry.failures or _blind_spot(reference.work)):
        # The work itself may be just what the sources could not show.
        fits = [
            (record, fit)
            for record, fit in fits
            if fit is _Fit.SAME or record.trusted or _holds(record, reference)
        ]
    if not fits:
        return _unmatched(reference, inquiry)
    compared = [(record, compare(reference, record)) for record, _ in fits]
    record, problems = min(compared, key=lambda pair: _distance(reference, *pair))
    versions = [other for other, fit in fits if fit is _Fit.SAME and other is not record]
    problems += [
        *_doi(reference, record, [other for other, _ in fits], inquiry),
        *_notices(record, versions, reference),
        *_versions(reference, record, versions),
    ]
    return Checked(reference, _status(problems), problems, record)


def _fit(reference: Reference, known: Work) -> _Fit:
    cited = as_cited(reference, known)
    likeness = compare_titles(cited.title, known.title)
    people = same_authors(cited.authors, known.authors)
    both_signed = bool(cited.authors and known.authors)
    identified = _shares_identifier(cited, known)
    if likeness is Likeness.UNKNOWN:
        return _Fit.SAME if identified or (both_signed and people and same_spot(cited, known)) else _Fit.OTHER
    if likeness >= Likeness.RESPELLED:
        if identified or (people and (both_signed or cited.year == known.year)):
            return _Fit.SAME
        # "Deep learning" is the title of many works.
        return _Fit.NEAR if len(read_title(cited.title).words) > 3 or cited.year == known.year else _Fit.OTHER
    if likeness is Likeness.SHORTENED and (identified or (people and both_signed)):
        return _Fit.SAME
    similarity = title_similarity(cited.title, known.title)
    if both_signed and people:
        near = similarity >= 0.7 or identified or same_spot(cited, known)
    else:
        near = (
            similarity >= (0.7 if identified else 0.95)
            and read_title(cited.title).role == read_title(known.title).role
        )
    return _Fit.NEAR if near else _Fit.OTHER


def _shares_identifier(a: Work, b: Work) -> bool:
    return any(x and x == y for x, y in ((a.doi, b.doi), (a.pmid, b.pmid), (_arxiv(a), _arxiv(b))))


def _arxiv(work: Work) -> str | None:
    return work.arxiv or parse_arxiv(work.doi or "")


def _holds(record: Record, reference: Reference) -> bool:
    """Whether the entry's identifier leads to this record."""
    cited, known = reference.work, record.work
    if cited.doi and not parse_arxiv(cited.doi):
        return cited.doi == known.doi
    return _shares_identifier(cited, known)


def _distance(reference: Reference, record: Record, problems: list[Problem]) -> tuple[float, ...]:
    cited, known = reference.work, record.work
    faults = sum(problem.severity == "fault" for problem in problems)
    other_version = is_preprint(cited) != is_preprint(known)
    # A record that omits a field cannot differ in it, and must not win for that.
    silent = sum(
        bool(getattr(cited, name)) and not getattr(known, name)
        for name in ("title", "authors", "year", "venue")
    )
    other_doi = bool(cited.doi and known.doi) and cited.doi != known.doi
    return (
        faults + 1.1 * (other_version or silent) + other_doi,
        not _holds(record, reference),
        len(problems),
        not record.trusted,
    )


def _doi(reference: Reference, record: Record, fitting: list[Record], inquiry: Inquiry) -> Iterator[Problem]:
    doi, known = reference.work.doi, record.work
    holders = [other for other in inquiry.records if _holds(other, reference)]
    if any(holder in fitting for holder in holders):
        return
    if holders:
        yield _misdirected(reference, holders[0])
    elif doi and inquiry.doi_registered is False:
        yield _unregistered(doi, record)
    elif (
        doi
        and known.doi
        and record.trusted
        and not (inquiry.doi_registered or parse_arxiv(doi) or is_preprint(known))
    ):
        message = f"The DOI differs: the entry has {doi}; {record.source} has {known.doi}."
        yield Difference(
            code="doi_mismatch",
            severity="fault",
            message=message,
            cited=doi,
            found=known.doi,
            source=record.source,
        )
    elif doi:
        other = f"has {known.doi}" if known.doi else "has no DOI for it"
        yield warning(
            "doi_unconfirmed",
            f"The work exists, but nothing confirms the DOI {doi}: {record.source} {other}."
            + _outages(inquiry),
        )


def _misdirected(reference: Reference, holder: Record) -> Difference:
    cited, other = reference.work, holder.work
    name, value = next((name, value) for name in ("doi", "arxiv", "pmid") if (value := getattr(cited, name)))
    whose = ", ".join(str(part) for part in (other.byline, other.year) if part)
    return Difference(
        code=f"{name}_mismatch",
        severity="fault",
        message=f"{value} belongs to another work: the entry has “{cited.title}”; "
        f"{holder.source} has “{other.title}” ({whose}).",
        cited=cited.title,
        found=other.title,
        source=holder.source,
    )


def _unregistered(doi: str, record: Record | None) -> Difference:
    right = (record.work.doi if record else None) or ""
    instead = f" {record.source} has {right}." if record and right else ""
    message = f"doi.org knows no DOI {doi}.{instead}"
    return Difference(
        code="doi_unregistered", severity="fault", message=message, cited=doi, found=right, source="doi.org"
    )


def _notices(record: Record, versions: list[Record], reference: Reference) -> Iterator[Problem]:
    """Any source's word is enough, since they learn of a retraction at different times."""
    same = [other for other in versions if _holds(other, reference) or other.work.doi == record.work.doi]
    said: dict[str, str] = {}
    for witness in (record, *same):
        for notice in witness.work.notices:
            said.setdefault(notice.kind, ", ".join(filter(None, (witness.source, notice.date, notice.doi))))
        if witness.work.retracted:
            said.setdefault("retraction", witness.source)
    if "retraction" in said:
        yield fault(
            "retracted",
            f"The work was retracted ({said['retraction']}). Drop it, or say so where you cite it.",
        )
    if "concern" in said:
        yield warning("concern", f"The journal has expressed concern about the work ({said['concern']}).")
    if "correction" in said:
        yield warning(
            "corrected",
            f"The work has a correction ({said['correction']}). See whether it bears on your use.",
        )


def _versions(reference: Reference, record: Record, versions: list[Record]) -> Iterator[Problem]:
    cited, known = reference.work, record.work
    published = [
        other
        for other in (record, *versions)
        if not is_preprint(other.work) and (other.work.venue or other.work.doi)
    ]
    if is_preprint(cited) or (is_preprint(known) and not cited.venue):
        said = [
            (f"doi:{other.work.published_doi}", other.source)
            for other in (record, *versions)
            if other.work.published_doi
        ]
        said += [
            (", ".join(str(part) for part in (p.work.venue, p.work.year, p.work.doi) if part), p.source)
            for p in published
        ]
        for where, source in said[:1]:
            message = f"The entry is a preprint; {source} has it as published since: {where}."
            yield Difference(
                code="preprint_published",
                severity="warning",
                message=message,
                cited=cited.venue or "preprint",
                found=where,
                source=source,
            )
    elif is_preprint(known) and not published:
        yield warning(
            "venue_unconfirmed",
            f"{record.source} has only the preprint, and nothing confirms “{cited.venue}”.",
        )


def _unmatched(reference: Reference, inquiry: Inquiry) -> Checked:
    cited = reference.work
    if holder := next((record for record in inquiry.records if _holds(record, reference)), None):
        return Checked(reference, "mismatch", [_misdirected(reference, holder)])
    invented_doi: list[Problem] = (
        [_unregistered(cited.doi, None)] if cited.doi and inquiry.doi_registered is False else []
    )
    if doubt := _doubt(reference, inquiry):
        return Checked(reference, "unknown", [*invented_doi, doubt])
    absent = fault(
        "not_found",
        f"No such work is in {' or '.join(inquiry.searched)}. Find the original, or drop the entry.",
    )
    return Checked(reference, "not_found", [absent, *invented_doi])


def _doubt(reference: Reference, inquiry: Inquiry) -> Problem | None:
    """Why finding nothing does not show that there is nothing."""
    cited = reference.work
    if not (cited.title or cited.doi or cited.arxiv or (cited.authors and cited.volume)):
        return warning("too_little", "The entry has no title or identifier to look for.")
    if inquiry.closed:
        return None
    if inquiry.failures:
        return warning("source_unavailable", f"It could not be looked up everywhere.{_outages(inquiry)}")
    if not inquiry.searched:
        return warning("not_looked_up", "No service was asked, and no record on this machine confirms it.")
    if cited.doi and inquiry.doi_registered is not False:
        return warning(
            "doi_unconfirmed", f"No source says what work {cited.doi} is. Follow the link yourself."
        )
    if not cited.doi and (spot := _blind_spot(cited)):
        return warning(
            "not_indexed", f"It was not found, but the services cover {spot} poorly. Check it yourself."
        )
    return None


def _blind_spot(work: Work) -> str | None:
    """The kind of work that it is, if the services' silence about that kind proves nothing."""
    if not work.title:
        return "references without a title"
    if script_of(work.title) != script_of("a"):
        return "works in this language"
    if work.url and not (work.venue or work.arxiv or work.doi):
        return "web pages"
    if not (work.authors or work.venue or work.kind):
        return "works without an author or a venue"
    return _POORLY_INDEXED.get(work.kind)


def _outages(inquiry: Inquiry) -> str:
    return f" No answer from {', '.join(inquiry.failures)}." if inquiry.failures else ""


def _status(problems: list[Problem]) -> Status:
    codes = {problem.code for problem in problems}
    if "retracted" in codes:
        return "retracted"
    if any(problem.severity == "fault" for problem in problems):
        return "mismatch"
    return "unknown" if codes.intersection(_LEAVES_OPEN) else "verified"
