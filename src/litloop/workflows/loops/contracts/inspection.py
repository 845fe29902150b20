"""One look at a loop's files. Each is read once, so that every check and the recorded hash agree."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from litloop.errors import InputError, LitloopError
from litloop.evidence.findings import Findings
from litloop.evidence.judge import Judge
from litloop.project.ledger.quotes import Quote
from litloop.project.ledger.screening import Decision
from litloop.project.ledger.searches import Search
from litloop.project.ledger.works.records import Record
from litloop.project.project import Project
from litloop.workflows.loops.contracts.outline import Outline, read_outline
from litloop.workflows.loops.places import as_found, fingerprint, read_artifact
from litloop.workflows.loops.record import LoopRecord
from litloop.works.record import Work
from litloop.works.text import Text


class UnusableError(LitloopError):
    """An artifact is missing or cannot be read, so no check of it can run."""


@dataclass
class Inspection:
    project: Project
    loop: LoopRecord
    judge: Judge | None = None

    # What the checks have gathered, to be recorded if the loop closes.
    digests: dict[str, str] = field(default_factory=dict)
    cited: dict[str, Work] = field(default_factory=dict)
    quotes: list[Quote] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    findings: Findings | None = None
    checked: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    _texts: dict[str, str] = field(default_factory=dict)
    _fingerprints: dict[str, str] = field(default_factory=dict)
    _outlines: dict[str, Outline] = field(default_factory=dict)
    _counting: dict[str, bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.loop = as_found(self.project, self.loop)

    def text(self, path: str) -> str:
        if path not in self._texts:
            file = self.project.layout.root / path
            try:
                if self.project.layout.inside(path) != file:
                    raise UnusableError(f"{path} is reached through a link. It must be a file of its own.")
                if not file.exists():
                    raise UnusableError(f"{path} is missing. Write it.")
                self._texts[path] = read_artifact(file)
            except InputError as error:
                raise UnusableError(str(error)) from error
            content = file.read_bytes()
            self.digests[path] = hashlib.sha256(content).hexdigest()
            self._fingerprints[path] = fingerprint(content)
        return self._texts[path]

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            self._outlines[path] = read_outline(self.text(path))
        return self._outlines[path]

    def has_changed(self, path: str) -> bool:
        self.text(path)
        return self._fingerprints[path] != self.loop.baseline.get(path)

    @cached_property
    def searches(self) -> list[Search]:
        """All of the project's, whoever ran them."""
        return self.project.ledger.searches.of()

    def work(self, key: str) -> Work | None:
        """The work, if a source returned it, it was imported before the loop opened, or its PDF is stored."""
        work = self.project.ledger.works.get(key)
        if work and work.citekey not in self._counting:
            self._counting[work.citekey] = self._counts(work)
        return work if work and self._counting[work.citekey] else None

    def _counts(self, work: Work) -> bool:
        ledger = self.project.ledger
        records = ledger.works.records(work.citekey)
        if any(map(self._is_trusted, records)):
            return True
        return not all(map(_can_be_typed, ledger.texts.of(work.citekey)))

    def _is_trusted(self, record: Record) -> bool:
        """Whether the agent cannot have typed it for this loop."""
        return record.origin.kind == "source" or record.at < self.loop.began

    def has_late_text(self, work: Work) -> bool:
        """Whether its abstract or text came from a file that may have been typed since the loop opened."""
        ledger = self.project.ledger
        late, abstracts = set(), {""}
        for record in ledger.works.records(work.citekey):
            if self._is_trusted(record):
                abstracts.add(record.work.abstract or "")
            else:
                late.add(record.origin.name)
        texts = filter(_can_be_typed, ledger.texts.of(work.citekey))
        return bool(late) and any(
            text.pages[0] not in abstracts if text.origin == "record" else text.origin in late
            for text in texts
        )


def _can_be_typed(text: Text) -> bool:
    """A text file can, as easily as a bibliography entry."""
    return not (text.paged or text.origin.startswith(("http://", "https://")))
