"""The checks that cost time or tokens, and so run only at the close."""

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Findings, Problem, Sentence
from litloop.project.files import file_digest
from litloop.project.ledger.documents import Document
from litloop.workflows.derivations.trial import try_script
from litloop.workflows.loops.contracts.citekeys import unvouched, with_citations
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.vocabulary import weight
from litloop.workflows.loops.record import Original

_FAILURES_REMEMBERED = 5


class Checked(Document):
    """What the check found in a loop's text, under the loop's id."""

    stored_as = "checked"

    latest: Findings = Findings()
    refused: list[Findings] = []
    """So that a failed sentence cannot pass by only losing its citation."""


async def cite_check(inspection: Inspection, path: str) -> list[str]:
    findings = await _check(inspection, with_citations(inspection, path), None)
    whole = [f"{path}: {problem.message}" for problem in findings.problems if problem.severity == "fault"]
    return whole + _faults(inspection, path, findings)


async def cite_check_changes(inspection: Inspection, path: str) -> list[str]:
    """The user's own sentences are not the loop's to answer for. A log or a draft need not cite anything."""
    original = inspection.project.ledger.documents.get(Original, inspection.loop.id)
    text = inspection.text(path)
    if sum(weight(entry.whole) for entry in inspection.outline(path).entries if entry.kind != "heading") < 3:
        return [f"{path} has no content yet. Headings and placeholders are not enough."] * bool(text.strip())
    findings = await _check(inspection, text, original.text if original else None)
    known = filter(inspection.project.ledger.works.get, findings.citekeys)
    return [*unvouched(inspection, path, known), *_faults(inspection, path, findings)]


async def script_runs(inspection: Inspection, path: str) -> list[str]:
    root = inspection.project.layout.root
    trial = await try_script(inspection.project, inspection.loop, inspection.text(path))
    if trial.problem:
        return [trial.problem]
    if trial.execution and not trial.execution.confined:
        inspection.warnings.append(
            "derive.py ran with your rights, since bubblewrap is absent or cannot start."
        )
    rewritten = [
        name for name, digest in inspection.digests.items() if not _has_digest(inspection, name, digest)
    ]
    inspection.digests[trial.output_path] = file_digest(root / trial.output_path)
    return [f"{name} was changed while derive.py ran. The script must leave it alone." for name in rewritten]


def _has_digest(inspection: Inspection, path: str, digest: str) -> bool:
    file = inspection.project.layout.root / path
    return file.is_file() and file_digest(file) == digest


async def _check(inspection: Inspection, text: str, before: str | None) -> Findings:
    documents, id = inspection.project.ledger.documents, inspection.loop.id
    earlier = (documents.get(Checked, id) or Checked()).refused
    corpus = LedgerCorpus(inspection.project)
    findings = await check_text(
        text, corpus, judge=inspection.judge, by_model=True, earlier=earlier, unchanged_from=before
    )
    with documents.editing(Checked, id) as checked:
        checked.latest = inspection.findings = findings
        if failed := [sentence for sentence in findings.cited if sentence.faults]:
            checked.refused = [*earlier, Findings(sentences=failed)][-_FAILURES_REMEMBERED:]
    return findings


def _faults(inspection: Inspection, path: str, findings: Findings) -> list[str]:
    inspection.warnings += [_said(path, s, warning) for s in findings.sentences for warning in s.warnings]
    return [_said(path, sentence, fault) for sentence in findings.sentences for fault in sentence.faults]


def _said(path: str, sentence: Sentence, problem: Problem) -> str:
    words = " ".join(sentence.text.split())
    return f"{path}, line {sentence.line}: {problem.code}. {problem.message} The sentence: “{words[:160]}”"
