"""Figures in files whose sentences cite nothing, since each has one source: a paper, or a script."""

import re
from collections.abc import Iterator
from dataclasses import replace

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.numbers import Quantity, read_quantities
from litloop.evidence.numbers.rounding import agree
from litloop.evidence.prose import read_statements
from litloop.evidence.prose.pandoc import cite
from litloop.project.files import read_text
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.notes import the_note
from litloop.workflows.loops.contracts.vocabulary import CLAIMS, METHODS, few

_PAGE = re.compile(
    r"[(（\[]\s*(?:(?:pp?\.|pages?)\s*|第\s*)(\d+(?:\s*[-–]\s*\d+)?)\s*页?\s*[)）\]]", re.IGNORECASE
)
_SURELY_WRONG = ("wrong_page", "number_mismatch")


async def note_figures(inspection: Inspection) -> list[str]:
    """A number that the paper lacks is only a warning, since a reader may count and compare."""
    note = the_note(inspection)
    if not (note and (inspection.project.layout.root / note[0]).is_file()):
        return []
    path, work = note
    outline = inspection.outline(path)
    entries = [e for term in (CLAIMS, METHODS) for outer in outline.section(term) for e in outer.flattened()]
    sentences = dict.fromkeys(s for entry in entries for s in _citing(entry.text, work.citekey))
    findings = await check_text("\n\n".join(sentences), LedgerCorpus(inspection.project))
    lacks = []
    for sentence in findings.sentences:
        for problem in sentence.problems:
            said = f"{path}: {problem.code}. {problem.message} The sentence: “{sentence.text[:160]}”"
            if problem.code in _SURELY_WRONG:
                lacks.append(said)
            elif problem.code == "number_unconfirmed":
                inspection.warnings.append(said)
    inspection.checked.append("The pages and numbers of its claims and methods were held against the paper.")
    return lacks


def _citing(text: str, citekey: str) -> Iterator[str]:
    """Each sentence that cites no work, as one that cites the paper at the pages that it names."""
    for statement in read_statements(text, lambda key: True):
        if not statement.citekeys:
            sentence = " ".join(text[statement.start : statement.end].split())
            cites = [f"{cite(citekey)}, pp. {pages}" for pages in _PAGE.findall(sentence)]
            yield f"{_PAGE.sub('', sentence).rstrip('.。 ')} [{'; '.join(cites) or cite(citekey)}]."


async def figures_printed(inspection: Inspection, path: str) -> list[str]:
    """Only a warning, since a figure may come from the literature or from mental arithmetic."""
    loop, root = inspection.loop, inspection.project.layout.root
    if (output := f"{loop.folder}/output.txt") not in inspection.digests:
        return []  # The script failed, and its own check says so.
    lines = (
        f"{loop.arg}\n{inspection.text(f'{loop.folder}/derive.py')}\n{read_text(root / output)}".splitlines()
    )
    known = [quantity for line in lines for quantity in read_quantities(line)]
    unprinted = [
        stated.written_in(line)
        for line in inspection.text(path).splitlines()
        for stated in read_quantities(line)
        if stated.step < 1 and not (stated.incidental or stated.computed)
        if not any(_reports(stated, other) for other in known)
    ]
    if unprinted:
        inspection.warnings.append(f"{path} has figures that derive.py did not print: {few(unprinted)}")
    return []


def _reports(stated: Quantity, printed: Quantity) -> bool:
    """A script prints numbers against names, as in `T0=2.006`, and often without their units."""
    return agree(stated, replace(printed, label=False, incidental=False))
