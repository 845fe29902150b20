"""Writing a report's folder: the report, its page, its references and its evidence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from litloop.evidence.bundle import Bundle
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Findings
from litloop.evidence.marks import mark
from litloop.library import bibliography
from litloop.library.formats import write_records
from litloop.project.files import write_atomically, write_document
from litloop.project.ledger.searches import Search
from litloop.project.project import Project
from litloop.report.edition import Edition, Parts
from litloop.report.flow import count_flow
from litloop.report.html import render_page
from litloop.report.links import find_links
from litloop.report.markdown import render
from litloop.report.record import RunRecord, RunSummary
from litloop.works.record import Work


def publish(project: Project, folder: Path, run: RunSummary, body: str, findings: Findings) -> list[Work]:
    """`findings` are those of `body`. Returns the reference list: only works that the ledger holds."""
    works = _reference_list(project, run, findings)
    bibliography.enter(project, [work.citekey for work in works])
    markdown = render(run, mark(body, findings), findings, works)
    record = _record(project, run, body, findings, works)
    _write_evidence(folder, record, replace(Parts.of(markdown), body=body))
    write_atomically(folder / "references.bib", write_records(works, "bib"))
    write_atomically(folder / "report.md", markdown)
    return works


def publish_survey(
    project: Project,
    folder: Path,
    topic: str,
    *,
    written: str,
    checked: str,
    findings: Findings,
    searches: Sequence[Search],
    skipped: Sequence[str],
) -> None:
    """Put `evidence.json` and `report.html` beside a survey's report, which stays as it was `written`.

    `findings` are those of `checked`: the same lines, with bare keys turned into citations.
    """
    run = RunSummary(
        id=folder.name, question=topic, judge=findings.judge, searches=list(searches), skipped=list(skipped)
    )
    record = _record(project, run, checked, findings, _reference_list(project, run, findings))
    lines = zip(written.split("\n"), checked.split("\n"), strict=True)
    record.respelled = {before: after for before, after in lines if before != after}
    _write_evidence(folder, record, Parts("", checked))


def publish_revision(project: Project, folder: Path, before: RunRecord, edition: Edition) -> None:
    """Bring the files beside a report into line with its revised text, of which `edition` was made."""
    works = _reference_list(project, before.run, edition.findings)
    bibliography.enter(project, [work.citekey for work in works])
    record = _record(project, before.run, edition.parts.body, edition.findings, works)
    record.respelled = before.respelled
    _write_evidence(folder, record, edition.parts)
    if (folder / "references.bib").exists():
        write_atomically(folder / "references.bib", write_records(works, "bib"))


def _reference_list(project: Project, run: RunSummary, findings: Findings) -> list[Work]:
    loops = run.inquiry.loops if run.inquiry else []
    evidence = [statement.evidence for loop in loops for statement in loop.statements]
    evidence += [question.evidence for loop in loops for question in loop.questions]
    quoted = [item.citekey for items in evidence for item in items]
    found = (project.ledger.works.get(key) for key in (*findings.citekeys, *quoted))
    return list({work.citekey: work for work in found if work}.values())


def _record(
    project: Project, run: RunSummary, body: str, findings: Findings, works: Sequence[Work]
) -> RunRecord:
    bundle = dict(Bundle.of(findings, LedgerCorpus(project)))
    bundle["works"] = [work.model_copy(update={"abstract": ""}) for work in works]
    return RunRecord(
        **bundle | {"problems": findings.problems},
        run=run,
        body=body,
        flow=count_flow(project.ledger, run.id, run.searches, findings.citekeys),
        links=find_links(project, works),
    )


def _write_evidence(folder: Path, record: RunRecord, parts: Parts) -> None:
    write_document(folder / "evidence.json", record)
    write_atomically(folder / "report.html", render_page(Edition.as_published(parts, record)))
