"""The checks that cost time or tokens, and so run only at the close."""

from pathlib import Path

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.findings import Findings, Problem, Sentence
from litloop.evidence.manuscripts.latex_prose import to_markdown
from litloop.evidence.manuscripts.latex_source import own_body
from litloop.evidence.manuscripts.located import Located
from litloop.project.files import file_digest
from litloop.project.ledger.documents import Document
from litloop.workflows.derivations.trial import try_script
from litloop.workflows.loops.contracts.citekeys import unvouched, with_citations
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.outline import read_outline
from litloop.workflows.loops.contracts.vocabulary import weight
from litloop.workflows.loops.places import backup_path
from litloop.workflows.loops.record import Original

_FAILURES_REMEMBERED = 5
_CHARACTERS_LOST_QUIETLY = 100


class Checked(Document):
    """What the check found in a loop's text, under the loop's id."""

    stored_as = "checked"

    latest: Findings = Findings()
    refused: list[Findings] = []
    """So that a failed sentence cannot pass by only losing its citation."""


async def cite_check(inspection: Inspection, path: str) -> list[str]:
    prose = Located.of_file(Path(path), with_citations(inspection, path))
    findings = await _check(inspection, prose.text, None)
    whole = [f"{path}: {problem.message}" for problem in findings.problems if problem.severity == "fault"]
    return whole + _faults(inspection, prose, findings)


async def cite_check_changes(inspection: Inspection, path: str) -> list[str]:
    """The user's own sentences are not the loop's to answer for. A log or a draft need not cite anything."""
    original = inspection.project.ledger.documents.get(Original, inspection.loop.id)
    text = inspection.text(path)
    prose = _as_markdown(path, text)
    if sum(weight(entry.whole) for entry in read_outline(prose.text).entries if entry.kind != "heading") < 3:
        return [f"{path} has no content yet. Headings and placeholders are not enough."] * bool(text.strip())
    before = _as_markdown(path, original.text).text if original else None
    findings = await _check(inspection, prose.text, before)
    if original and (lost := len(original.text) - len(text)) > _CHARACTERS_LOST_QUIETLY:
        copy = backup_path(inspection.loop)
        inspection.warnings.append(f"{path} is {lost} characters shorter. The earlier text is in {copy}.")
    known = filter(inspection.project.ledger.works.get, findings.citekeys)
    return [*unvouched(inspection, path, known), *_faults(inspection, prose, findings)]


def _as_markdown(path: str, text: str) -> Located:
    file = Path(path)
    return to_markdown(own_body(file, text)) if file.suffix.lower() == ".tex" else Located.of_file(file, text)


async def script_runs(inspection: Inspection, path: str) -> list[str]:
    root = inspection.project.layout.root
    trial = await try_script(inspection.project, inspection.loop, inspection.text(path))
    if trial.problem or not trial.execution:
        return [str(trial.problem)]
    lines = ", ".join(map(str, sorted(trial.execution.passed)))
    inspection.checked.append(f"derive.py exited with 0. Lines whose checks held: {lines}.")
    if not trial.execution.confined:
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
    inspection.checked.append(_summary(findings))
    with documents.editing(Checked, id) as checked:
        checked.latest = inspection.findings = findings
        if failed := [sentence for sentence in findings.cited if sentence.faults]:
            checked.refused = [*earlier, Findings(sentences=failed)][-_FAILURES_REMEMBERED:]
    return findings


def _summary(findings: Findings) -> str:
    counted = f"Sentences that cite: {len(findings.cited)}."
    if not findings.cited:
        return counted
    supported = sum(sentence.support == "supported" for sentence in findings.cited)
    judged = f"The judge ({findings.judge}) found {supported} of them supported."
    meaning = judged if findings.judge else "There was no judge, so their meaning was not checked."
    return f"{counted} Their keys, quotations and numbers hold. {meaning}"


def _faults(inspection: Inspection, prose: Located, findings: Findings) -> list[str]:
    inspection.warnings += [_said(prose, s, warning) for s in findings.sentences for warning in s.warnings]
    return [_said(prose, sentence, fault) for sentence in findings.sentences for fault in sentence.faults]


def _said(prose: Located, sentence: Sentence, problem: Problem) -> str:
    place, words = prose.place(sentence.start), " ".join(sentence.text.split())
    where = f"{place.file.as_posix()}, line {place.number}"
    return f"{where}: {problem.code}. {problem.message} The sentence: “{words[:160]}”"
