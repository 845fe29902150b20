"""A loop as its file shows it, and as the ledger knows it."""

from datetime import datetime, timedelta
from string import Template
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from litloop.project.clock import now
from litloop.project.ledger.documents import Document
from litloop.project.settings import JudgeName
from litloop.project.study import Review
from litloop.workflows.loops.commands import Command, Stage, command_named

LoopStatus = Literal["running", "closed", "failed", "stalled", "aborted"]

IDLE_LIMIT = timedelta(hours=24)


class CamelCase(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class SurveyPlace(CamelCase):
    slug: str
    stage: Stage


class Entry(CamelCase):
    requires: list[str] = []
    done: bool = True


class Note(CamelCase):
    at: str
    note: str


class Exit(CamelCase):
    requires: list[str] = []
    checks: list[str] = []
    work_min: int = 0
    done: bool = False
    last_failure: list[str] | None = None
    checked: list[str] = []
    warnings: list[str] = []
    """What the close that passed had looked at, and what it found short of a fault."""


class Artifact(CamelCase):
    path: str
    sha256: str


class LoopFile(CamelCase):
    """`research/loops/<id>.json`. It is a copy for people and for git; nothing in it can loosen a rule."""

    version: int = 1
    id: str
    kind: str
    arg: str = ""
    title: str = ""
    auto_created: bool = False
    opened_at: AwareDatetime = Field(default_factory=now)
    last_activity: AwareDatetime = Field(default_factory=now)
    baseline: dict[str, str] = {}
    """The fingerprint of each file that the loop might have to change, as it was at the start."""
    status: LoopStatus = "running"
    survey: SurveyPlace | None = None
    entry: Entry = Entry()
    work: list[Note] = []
    exit: Exit = Exit()
    nudges: int = 0
    max_nudges: int = 0
    closed_at: AwareDatetime | None = None
    fail_reason: str | None = None
    artifacts: list[Artifact] = []
    """What the loop delivered, as it was at the close."""

    @property
    def ended(self) -> bool:
        """For good. A stalled loop can still be taken up."""
        return self.status in ("closed", "failed", "aborted")

    @property
    def idle_too_long(self) -> bool:
        return self.status == "running" and now() - self.last_activity > IDLE_LIMIT

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, include=set(LoopFile.model_fields))


class LoopRecord(LoopFile, Document):
    """The ledger's copy, which decides."""

    stored_as = "loop"

    began: AwareDatetime = Field(default_factory=lambda: datetime.now().astimezone())
    """Finer than `opened_at`, to tell whether an import came before the loop."""
    folder: str = ""
    target: str = ""
    """Where its artifacts go, relative to the project."""
    section: str | None = None
    citekey: str | None = None
    """The paper asked for, if the ledger knew it at the start."""
    review: Review | None = None
    """As it was handed in."""
    tampered: list[str] = []
    """The fields of the file that were found edited, until a close has reported them."""

    # The flags that it was opened with, which hold for later commands too.
    sources: list[str] = []
    model: str = "none"
    judge: JudgeName | None = None
    offline: bool = False

    @property
    def command(self) -> Command:
        return command_named(self.kind)

    def place(self, template: str) -> str:
        """A path or check of the command table, with this loop's folder and target filled in."""
        return Template(template).substitute(folder=self.folder, target=self.target)

    def contract(self) -> Exit:
        """Built from the command table, never from what is stored."""
        command = self.command
        return Exit(
            requires=[path for template in command.artifacts if (path := self.place(template))],
            checks=[self.place(check) for check in command.checks],
            work_min=command.notes,
        )


class Original(Document):
    """A `write` target as it was when its loop opened."""

    stored_as = "original"

    text: str = ""
