"""The report as it stands on disk, sentence by sentence."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from litloop.evidence.marks import blank_marks, unmark
from litloop.evidence.prose import Statement, read_statements
from litloop.project.files import read_text
from litloop.project.project import Project
from litloop.report.edition import APPENDIX, Parts
from litloop.workflows.updates.target import Target
from litloop.works.matching import match
from litloop.works.record import Work

_BARE_KEY = re.compile(r"[^\W\d][\w:-]*\d\w*", re.ASCII)


@dataclass(frozen=True)
class Place:
    """A sentence or table row."""

    text: str
    """On one line, without the check's marks."""
    statement: Statement
    citekeys: tuple[str, ...]
    """As the ledger now has them."""
    paragraph: str
    """Or the table or list that it stands in."""
    offset: int
    """Of the paragraph in the report."""
    evidence: str
    """The words that it was held against, which are in its sources' language."""
    users_own: bool


class Report:
    def __init__(self, project: Project, target: Target, users_own: Collection[str] = ()) -> None:
        self._works = project.ledger.works
        self.target = target
        self.text = read_text(target.path)
        record = target.record
        self._then = {key: w for w in (record.works if record else ()) for key in (w.citekey, *w.aliases)}
        self._checked = {one_line(s.text): s for s in (record.sentences if record else ())}
        self._respelled = record.respelled if record else {}
        self._users_own = users_own
        self.works: dict[str, Work] = {}
        """The cited works as they are now known."""
        self.as_cited: dict[str, Work] = {}
        """And as they were when the report was checked."""
        self.places = [self._place(statement) for statement in self._statements()]

    def work(self, key: str) -> Work | None:
        """In a copy of the project, a key may name no work, or another than the one that was cited."""
        own, then = self._works.get(key), self._then.get(key)
        if not then or (own and (own.title == then.title or (own.doi and own.doi == then.doi))):
            return own
        if own and match(own, then):
            return own
        return (self._works.by_identifier("doi", then.doi) if then.doi else None) or then

    def cited_around(self, place: Place) -> set[str]:
        return {key for other in self.places if other.offset == place.offset for key in other.citekeys}

    @property
    def is_at_home(self) -> bool:
        """Whether the ledger holds every cited work under the report's key, as a new check needs."""
        return all(self._works.get(key) == self.work(key) for key in self._then)

    def _statements(self) -> list[Statement]:
        """Not the headings, and nothing of what code writes above and below the body."""
        body, end = one_line(Parts.of(self.text).body), len(self.text.partition(APPENDIX)[0])
        return [
            statement
            for statement in read_statements(blank_marks(self.text), lambda key: bool(self.work(key)))
            if statement.cites or (statement.start < end and statement.kind not in ("heading", "header"))
            if (statement.cites or not statement.in_references)
            and one_line(self.text[statement.start : statement.end]) in body
        ]

    def _place(self, statement: Statement) -> Place:
        text = one_line(self.text[statement.start : statement.end])
        # Surveys may name works by bare keys.
        bare = _BARE_KEY.findall(statement.claim) if self.target.is_survey else []
        works = {key: work for key in (*statement.citekeys, *bare) if (work := self.work(key))}
        self.works |= {work.citekey: work for work in works.values()}
        self.as_cited |= {work.citekey: self._then[key] for key, work in works.items() if key in self._then}
        checked = self._checked.get(text)
        evidence = [item.text for item in checked.evidence] if checked else []
        before = self.text.rfind("\n\n", 0, statement.start) + 1
        after = self.text.find("\n\n", statement.end)
        return Place(
            text,
            statement,
            tuple(dict.fromkeys(work.citekey for work in works.values())),
            self.text[before : after if after >= 0 else None],
            before,
            next(iter(evidence), "") or " ".join(work.title for work in works.values()),
            text in self._users_own or not (checked or any(text in one_line(n) for n in self._respelled)),
        )


def one_line(markdown: str) -> str:
    return " ".join(unmark(markdown).split())
