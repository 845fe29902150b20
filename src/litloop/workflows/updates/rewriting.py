"""From checked edits to the revised report. Whatever else is in the file stays as it is."""

import codecs
import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from litloop.evidence.findings import Findings
from litloop.evidence.marks import blank_marks, mark, unmark
from litloop.project.clock import now
from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.report.current import report_edition
from litloop.report.edition import APPENDIX, Edition
from litloop.report.inline import escape
from litloop.report.markdown import render
from litloop.report.publishing import publish_revision
from litloop.report.record import RunRecord
from litloop.workflows.updates.reading import Place, Report, one_line
from litloop.workflows.updates.watch import Edit

_EMPTIED_LINE = re.compile(r"[\s>|]*(?:[-+*]|\d+[.)])?\s*")


@dataclass(frozen=True)
class Revision:
    report: Report
    edited: str
    """With the sentences replaced."""
    text: str
    """And with what code writes around them brought into line."""
    edition: Edition | None
    """With the verdicts of the old and the revised sentences. None for a report that has no record."""

    def diff(self, project: Project) -> str:
        name = project.layout.relative(self.report.target.path)
        old, new = (re.findall(r".*\n|.+", text) for text in (self.report.text, self.edited))
        lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", n=1)
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
        )

    def save(self, project: Project) -> None:
        """The report keeps the line ends and the byte order mark that its editor gave it."""
        target = self.report.target
        saved = target.path.read_bytes()
        text = self.text.replace("\n", "\r\n") if b"\r\n" in saved else self.text
        write_atomically(
            target.path, text.encode("utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8")
        )
        if self.edition and target.record:
            publish_revision(project, target.path.parent, target.record, self.edition)


async def revise(project: Project, report: Report, edits: Sequence[tuple[Place, Edit]]) -> Revision:
    changes = [(place, _marked(edit)) for place, edit in edits if edit.replacement is not None]
    text, record = replaced(report.text, changes), report.target.record
    if record is None:
        return Revision(report, text, text, None)
    edition = await report_edition(project, text, record)
    judged = {one_line(sentence.text): sentence for _, edit in edits for sentence in edit.checked}
    for sentence in edition.findings.sentences:
        if checked := judged.get(one_line(sentence.text)):
            sentence.support, sentence.evidence = checked.support, checked.evidence
            sentence.problems = checked.problems
    models = ", ".join(dict.fromkeys(edit.model for _, edit in edits))
    whole = text if report.target.is_survey else _reframed(text, record, edition, models)
    return Revision(report, text, whole, edition)


def _marked(edit: Edit) -> str:
    """A warning does not stop a revision, but shows where it stands."""
    text = edit.replacement or ""
    starts = ((text.find(sentence.text), sentence) for sentence in edit.checked)
    placed = [s.model_copy(update={"start": at, "end": at + len(s.text)}) for at, s in starts if at >= 0]
    return mark(text, Findings(sentences=placed))


def replaced(text: str, changes: Sequence[tuple[Place, str]], offset: int = 0) -> str:
    """A sentence's mark goes or stays with it. Its line goes when nothing else is on that.

    `offset` is where `text` starts in the report.
    """
    for place, new in sorted(changes, key=lambda change: -change[0].statement.start):
        head, rest = text[: place.statement.start - offset], text[place.statement.end - offset :]
        gap = len(rest) - len(blank_marks(rest).lstrip(" "))
        new = new.replace(place.text, place.text + rest[:gap].rstrip(), 1)
        rest = unmark(rest[:gap]) + rest[gap:]
        opening, closing = head.rpartition("\n")[2], rest.partition("\n")[0]
        if not new and _EMPTIED_LINE.fullmatch(opening + closing):
            head, rest = head.removesuffix(opening), rest[len(closing) + 1 :]
            rest = rest.removeprefix("\n") if head.endswith("\n\n") else rest
        elif not new:
            head, rest = (head, rest.lstrip(" ")) if closing.strip() else (head.rstrip(" "), rest)
        text = head + new + rest
    return text


def _reframed(text: str, record: RunRecord, edition: Edition, models: str) -> str:
    """Bring the top count, the evidence and the references up to date, where nobody has edited them."""
    then = Findings(sentences=record.sentences, problems=record.problems, judge=record.judge)
    old_head, _, old_appendix = render(record.run, "", then, record.works).partition(APPENDIX)
    new_head, _, new_appendix = render(record.run, "", edition.findings, edition.references).partition(
        APPENDIX
    )
    cost = f"## {edition.say('Cost')}\n\n"
    revised = edition.say(
        "Revised on {date} by {model}, at a cost that is not counted here.",
        date=now().date(),
        model=escape(models),
    )
    new_appendix = new_appendix.replace(cost, f"{cost}{revised}\n\n", 1)
    body, marker, appendix = text.partition(APPENDIX)
    return _merged(body, old_head, new_head) + marker + _merged(appendix, old_appendix, new_appendix)


def _merged(own: str, old: str, new: str) -> str:
    """`own`, with each change from `old` to `new` whose lines it still has as they were."""
    lines, before, after = (text.split("\n") for text in (own, old, new))
    blocks = difflib.SequenceMatcher(None, before, lines, autojunk=False).get_matching_blocks()
    place = {a + step: b + step for a, b, size in blocks for step in range(size)}
    changes = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for action, start, end, new_start, new_end in reversed(changes):
        kept = [place[line] for line in range(start, end) if line in place]
        if action == "insert" and (earlier := [place[line] for line in range(start) if line in place]):
            lines[earlier[-1] + 1 : earlier[-1] + 1] = after[new_start:new_end]
        elif action != "equal" and kept and kept[-1] - kept[0] + 1 == len(kept) == end - start:
            lines[kept[0] : kept[-1] + 1] = after[new_start:new_end]
    return "\n".join(lines)
