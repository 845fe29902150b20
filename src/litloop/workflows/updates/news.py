"""Telling what is news from what the report, or an earlier update, already knew."""

from collections.abc import Collection, Iterable, Iterator

from litloop.project.project import Project
from litloop.workflows.updates.affected import Impact
from litloop.workflows.updates.looking import Look
from litloop.workflows.updates.reading import Report
from litloop.workflows.updates.watch import Finding, Watch
from litloop.works.record import Work


def relied_on(project: Project, report: Report) -> dict[str, Work]:
    """The works that the report cites, and those that its screening included."""
    decisions = project.ledger.screening.of(report.target.id)
    return {d.citekey: project.ledger.works.require(d.citekey) for d in decisions if d.include} | report.works


def changes(project: Project, report: Report, seen: Look) -> list[Finding]:
    """What is known of the report's works, and was not when it was checked."""
    found = []
    for key, work in relied_on(project, report).items():
        known = list(_events(key, then)) if (then := report.as_cited.get(key)) else []
        # Some services say that there is a correction, and not which.
        vague = {event.kind for event in known if not event.doi}
        # A publisher may retitle what it withdraws, and its record then merges with nothing.
        twins = [record for record in seen.records if work.doi and record.doi == work.doi]
        events = {event.id: event for record in (*twins, work) for event in _events(key, record)}
        found += [e for e in events.values() if e.id not in {k.id for k in known} and e.kind not in vague]
    return found


def _events(key: str, work: Work) -> Iterator[Finding]:
    told = {notice.kind for notice in work.notices if notice.doi}
    notices = [notice for notice in work.notices if notice.doi or notice.kind not in told]
    events = [Finding(citekey=key, kind=each.kind, doi=each.doi, date=each.date) for each in notices]
    if work.retracted:
        yield next((e for e in events if e.kind == "retraction"), Finding(citekey=key, kind="retraction"))
    yield from {event.id: event for event in events if event.kind != "retraction"}.values()
    if work.published_as or work.published_doi not in (None, work.doi):
        yield Finding(citekey=key, kind="published", doi=work.published_doi)


def new_works(
    project: Project, impact: Impact, seen: Look, watch: Watch, held: Collection[int]
) -> list[Finding]:
    """`held` are the works that the ledger had when the research ended, listed by a search or not."""
    ledger, target, own = project.ledger, impact.report.target, relied_on(project, impact.report).values()
    listed = [key for search in target.searches for key in search.citekeys]
    screened = [decision.citekey for decision in ledger.screening.of(target.id)]
    known = present(project, [*listed, *screened, *watch.listed, *(work.citekey for work in own)])
    # These are reported as changes to the works that they are about.
    known |= {work.published_as for work in own if work.published_as}
    about_them = {notice.doi for work in (*own, *seen.records) for notice in work.notices}
    dois = (about_them | {work.doi for work in own}) - {None}
    found: dict[str, Finding] = {}
    relevant = set()
    for sighting in seen.sightings:
        work = ledger.works.require(sighting.hit.work.citekey)
        if {work.citekey, work.published_as} & known or work.doi in dois:
            continue
        # Without the report's own ledger, only the year tells what was there before.
        if ledger.works.id_of(work.citekey) in held or (
            target.away and (work.year or seen.since) < seen.since
        ):
            continue
        if sighting.hit.relevant:
            relevant.add(work.citekey)
        finding = found.setdefault(work.citekey, Finding(citekey=work.citekey, kind="new"))
        finding.queries = [*dict.fromkeys(filter(None, [*finding.queries, sighting.query]))]
        finding.cites = [*dict.fromkeys(filter(None, [*finding.cites, sighting.cites]))]
    # In a library, something always ranks first.
    return [finding for key, finding in found.items() if key in relevant or impact.places(finding)]


def present(project: Project, keys: Iterable[str]) -> set[str]:
    """The citekeys as they are after any merges."""
    return {work.citekey if (work := project.ledger.works.get(key)) else key for key in keys}
