"""The user's own decisions to include or exclude works, which override the model's."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from litloop.errors import InputError
from litloop.library.lookups import in_ledger
from litloop.project.files import read_text, write_atomically, write_document
from litloop.project.ledger.screening import Decision
from litloop.project.project import Project
from litloop.report.current import find_record, report_edition
from litloop.report.decision_sheet import DECISIONS, Row, blank_sheet, read_sheet
from litloop.report.flow import Flow, count_flow, found_keys
from litloop.report.html import render_page
from litloop.report.record import RunRecord
from litloop.workflows.subjects import find_subject
from litloop.works.identifiers import parse_doi
from litloop.works.markup import plain_text
from litloop.works.record import Work
from litloop.works.script import fold

# No run or survey can have this name.
_LIBRARY = "(library)"


class Screen:
    """The screening of a survey, of a run, or of `library`."""

    def __init__(self, project: Project, name: str) -> None:
        self._project, self._ledger = project, project.ledger
        self.subject = None if name == "library" else find_subject(project, name)
        self.id = self.subject.id if self.subject else _LIBRARY
        self._searches = self.subject.searches(project) if self.subject else []

    def decide(self, names: Iterable[str], *, include: bool, reason: str) -> list[Decision]:
        return [self._decision(self._named(name), include, reason) for name in names]

    def read(self, path: Path, encoding: str | None, reason: str) -> tuple[list[Decision], list[str]]:
        """A sheet's decisions, and what is wrong with its other rows. An empty decision changes nothing."""
        rows: defaultdict[str, list[tuple[int, Decision]]] = defaultdict(list)
        failed: dict[int, str] = {}
        for row in read_sheet(path, encoding):
            try:
                if (include := _meaning(row.decision)) is not None:
                    decision = self._decision(self._in_row(row), include, row.reason or reason)
                    rows[decision.citekey].append((row.line, decision))
            except InputError as error:
                failed[row.line] = str(error)
        for key, made in list(rows.items()):
            if len({decision.include for _, decision in made}) > 1:
                lines = ", ".join(str(line) for line, _ in rows.pop(key))
                failed[made[0][0]] = f"Lines {lines} are all {key}, and they disagree. Decide on one."
        problems = [f"{path}, line {line}: {failed[line]}" for line in sorted(failed)]
        return [made[0][1] for made in rows.values()], problems

    async def record(self, decisions: Iterable[Decision], undo: Iterable[str] = ()) -> None:
        """All at once. For the works in `undo`, the model's decision counts again."""
        self._ledger.screening.change_users(self.id, decisions, [self._named(name).citekey for name in undo])
        await self._redraw()

    def decisions(self) -> list[Decision]:
        return self._ledger.screening.of(self.id)

    async def flow(self) -> Flow:
        if report := self._report():
            edition = await report_edition(self._project, *report)
            if edition.flow:
                return edition.flow
        library = [] if self.subject else [work.citekey for work in self._ledger.works.library()]
        return count_flow(self._ledger, self.id, self._searches, (), library)

    @property
    def has_report(self) -> bool:
        return self._report() is not None

    def sheet(self) -> str:
        screening, works = self._ledger.screening, self._ledger.works
        keys = [*found_keys(self._ledger, self._searches), *(each.citekey for each in self.decisions())]
        listed = [works.require(key) for key in dict.fromkeys(keys)] if self.subject else works.library()
        return blank_sheet(listed, screening.by(self.id, "user"), screening.by(self.id, "model"))

    def _report(self) -> tuple[str, RunRecord] | None:
        path = self.subject.folder / "report.md" if self.subject else None
        if not (path and path.is_file()):
            return None
        text = read_text(path)
        return (text, record) if (record := find_record(self._project, path, text)) else None

    async def _redraw(self) -> None:
        if self.subject and (report := self._report()):
            edition = await report_edition(self._project, *report)
            record = report[1].model_copy(update={"flow": edition.flow})
            write_document(self.subject.folder / "evidence.json", record)
            write_atomically(self.subject.folder / "report.html", render_page(edition))

    def _decision(self, work: Work, include: bool, reason: str) -> Decision:
        reason = " ".join(reason.split())
        return Decision(survey=self.id, citekey=work.citekey, include=include, reason=reason, by="user")

    def _named(self, name: str) -> Work:
        if not (work := in_ledger(self._project, name)):
            raise InputError(f"No work is known as {name!r}. Use a key that `list --all` shows, or a DOI.")
        return work

    def _in_row(self, row: Row) -> Work:
        works, doi = self._ledger.works, parse_doi(row.doi)
        if work := works.get(row.citekey.removeprefix("@")) or (doi and works.by_identifier("doi", doi)):
            return work
        records = self._by_title.get(_letters(row.title), []) if _letters(row.title) else []
        # Papers may share a title, as editorials do.
        for fitting in (
            records,
            dated := [(key, each) for key, each in records if str(each.year) == row.year[:4]],
            [
                (key, each)
                for key, each in dated or records
                if _letters(each.abstract) == _letters(row.abstract)
            ],
        ):
            if len({key for key, _ in fitting}) == 1:
                return works.require(fitting[0][0])
        name = row.citekey or row.doi or row.title[:60]
        if not name:
            raise InputError("The row names no work. Give its citekey, DOI or title.")
        cause = "Several works are" if records else "No work is"
        raise InputError(f"{cause} known as {name!r}. Give its citekey or DOI, or add it first.")

    @cached_property
    def _by_title(self) -> dict[str, list[tuple[str, Work]]]:
        """Every record, since a sheet has a title as one export spelled it."""
        index = defaultdict(list)
        for work in self._ledger.works.all():
            for record in self._ledger.works.records(work.citekey):
                index[_letters(record.work.title)].append((work.citekey, record.work))
        return index


def _meaning(word: str) -> bool | None:
    plain = fold(word).rstrip(".。")
    if plain not in DECISIONS:
        raise InputError(f"{word[:40]!r} is no decision. Write include or exclude, or leave it empty.")
    return DECISIONS[plain]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(plain_text(text))))
