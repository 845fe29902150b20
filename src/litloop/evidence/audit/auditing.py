"""The course of an audit."""

from collections.abc import Sequence
from pathlib import Path

from litloop.errors import InputError, UnavailableError
from litloop.evidence.audit import notes
from litloop.evidence.audit.documents import Document, Files, require_references
from litloop.evidence.audit.listing import flag_repeated_keys, missing_entries, never_cited
from litloop.evidence.audit.papers import Papers
from litloop.evidence.audit.result import Audit
from litloop.evidence.audit.sentences import check_sentences
from litloop.evidence.findings import Findings
from litloop.evidence.judge import Judge
from litloop.evidence.manuscripts.reading import read_manuscript
from litloop.evidence.references.reference import Checked, Place, Reference, warning
from litloop.evidence.references.verifying import Verifier, flag_duplicates
from litloop.project.project import Project

_MOST_UNCITED_LOOKED_UP = 100
"""Beyond this the file is a whole library, and only what is cited from it goes to the services."""


async def audit(
    project: Project,
    *paths: Path | str,
    bib: Sequence[Path | str] = (),
    against: Sequence[Path | str] = (),
    deep: bool = False,
    judge: Judge | None = None,
    encoding: str | None = None,
) -> Audit:
    """Audit manuscripts and bibliographies. Nothing is written to the project.

    `bib` replaces the bibliographies that they name, and `against` adds trusted records. `deep` holds each
    citing sentence against the cited papers. Sentences go nowhere but to `judge`.
    """
    files = Files(project.ledger, encoding)
    files.take([Path(path) for path in paths], [Path(path) for path in bib])
    verifier = Verifier(project.settings, _trusted(files, against, encoding), project.ledger)
    result = Audit(deep=deep or any(document.bundle for document in files.documents))
    result.problems = files.problems
    verdicts = await _verify(files, verifier, result)
    papers = Papers(project)
    for_texts = {
        entry for doc in files.documents if deep or doc.bundle for entry in doc.cited_entries.values()
    }
    await papers.gather(
        [verdict for entry, verdict in verdicts.items() if entry in for_texts],
        fetch=deep and not project.settings.offline,
    )
    result.notes += notes.about_texts(papers, files.documents)
    for document in files.documents:
        try:
            findings = await check_sentences(document, verdicts, papers.sources, deep=deep, judge=judge)
        except UnavailableError as error:
            # What code can decide is not lost with the model.
            judge, result.unavailable = None, True
            result.notes.append(f"The judge gave no answer, so support is unknown. {error}")
            findings = await check_sentences(document, verdicts, papers.sources, deep=deep, judge=None)
        _take(result, document, findings)
        result.notes += notes.about_report(document, findings, papers)
    _excuse_owned_retractions(result, files, verdicts)
    if not (result.references or result.sentences or result.problems):
        result.notes.append("No citation and no reference was found, so nothing was checked.")
    return result


def _trusted(files: Files, against: Sequence[Path | str], encoding: str | None) -> dict[str, list[Reference]]:
    trusted = {}
    for path in map(Path, against):
        if path in files:
            raise InputError(f"{path} is being checked and cannot be its own proof. Trust another file.")
        records = read_manuscript(path, encoding)
        notes.warn_of_unread(records.unread)
        trusted[str(path)] = require_references(path, records)
    return trusted


async def _verify(files: Files, verifier: Verifier, result: Audit) -> dict[Reference, Checked]:
    uncited = never_cited(files)
    references = [*files.listed, *files.borrowed.values()]
    # A report's folder stands alone.
    unasked = {
        entry for document in files.documents if document.bundle for entry in document.entries.values()
    }
    if len(uncited) > _MOST_UNCITED_LOOKED_UP:
        unasked |= uncited
    checked = await verifier.verify(references, unasked=unasked, thorough=result.deep)
    listed = checked[: len(files.listed)]
    flag_duplicates(listed)
    flag_repeated_keys(listed)
    for entry in listed:
        if entry.reference in uncited:
            entry.problems.append(warning("never_cited", "Nothing cites it."))
    result.references += checked
    result.notes += notes.about_services(verifier.failures)
    # The project's own works need no service to be cited.
    left_open = any(entry.has("source_unavailable") for entry in listed)
    result.unavailable = left_open and not verifier.reached
    return dict(zip(references, checked, strict=True))


def _take(result: Audit, document: Document, findings: Findings) -> None:
    result.references += missing_entries(document)
    result.sentences += [
        (document.body.place(sentence.start), sentence)
        for sentence in findings.sentences
        if sentence.citekeys or sentence.problems
    ]
    result.problems += [(Place(document.path), problem) for problem in findings.problems]
    result.problems += [
        (doubt.place, warning("possible_citation", f"If “{doubt.typed}” is a citation, it has no entry."))
        for doubt in document.manuscript.dangling
        if not doubt.sure
    ]
    result.judge = findings.judge or result.judge


def _excuse_owned_retractions(result: Audit, files: Files, verdicts: dict[Reference, Checked]) -> None:
    """A retracted work may be cited, if every sentence that cites it says so."""
    silent = {
        key
        for _, sentence in result.sentences
        if any(problem.code == "retracted" for problem in sentence.problems)
        for key in sentence.citekeys
    }
    citing = [pair for document in files.documents for pair in document.cited_entries.items()]
    for reference in {entry for _, entry in citing} - {entry for key, entry in citing if key in silent}:
        for problem in verdicts[reference].problems:
            if problem.code == "retracted":
                problem.severity = "warning"
