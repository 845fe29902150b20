"""Writing a run's folder: the report, its references and its evidence."""

from pathlib import Path

from litloop.evidence.bundle import Bundle
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Findings
from litloop.evidence.marks import mark
from litloop.library import bibliography
from litloop.library.formats import write_records
from litloop.project.files import write_atomically, write_document
from litloop.project.project import Project
from litloop.report.markdown import render
from litloop.report.record import RunRecord, RunSummary
from litloop.works.record import Work


def publish(project: Project, folder: Path, run: RunSummary, body: str, findings: Findings) -> list[Work]:
    """`findings` are those of `body`. Returns the reference list: only works that the ledger holds."""
    loops = run.inquiry.loops if run.inquiry else []
    quoted = [
        item.citekey
        for loop in loops
        for part in (*loop.statements, *loop.questions)
        for item in part.evidence
    ]
    found = (project.ledger.works.get(key) for key in (*findings.citekeys, *quoted))
    works = list({work.citekey: work for work in found if work}.values())
    bibliography.enter(project, [work.citekey for work in works])
    record = RunRecord(**dict(Bundle.of(findings, LedgerCorpus(project))), run=run)
    write_document(folder / "evidence.json", record)
    write_atomically(folder / "references.bib", write_records(works, "bib"))
    write_atomically(folder / "report.md", render(run, mark(body, findings), findings, works))
    return works
