"""What closed loops delivered, and whether it is still as they left it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from litloop.errors import InputError
from litloop.project.files import file_digest
from litloop.project.project import Project
from litloop.workflows.loops.record import Artifact, LoopFile

ArtifactState = Literal["unchanged", "changed", "missing"]


@dataclass(frozen=True)
class ArtifactRecord:
    path: str
    sha256: str
    loop: str
    kind: str
    at: datetime
    state: ArtifactState


def artifact_records(project: Project, loops: Iterable[LoopFile]) -> list[ArtifactRecord]:
    """Of each file, the latest record."""
    closed = [(loop.closed_at, loop) for loop in loops if loop.closed_at]
    latest = {
        artifact.path: (artifact, loop, at)
        for at, loop in sorted(closed, key=lambda pair: pair[0])
        for artifact in loop.artifacts
    }
    return [
        ArtifactRecord(artifact.path, artifact.sha256, loop.id, loop.kind, at, _state(project, artifact))
        for artifact, loop, at in latest.values()
    ]


def _state(project: Project, artifact: Artifact) -> ArtifactState:
    try:
        path = project.layout.inside(artifact.path)
    except InputError:
        return "missing"
    if not path.is_file():
        return "missing"
    return "unchanged" if file_digest(path) == artifact.sha256 else "changed"
