"""The advisor's conversation, verbatim, in the run's folder. Each turn is rebuilt from it."""

from pathlib import Path

from litloop.project.clock import now
from litloop.project.files import write_atomically
from litloop.workflows.models import Exchange


class Archive:
    def __init__(self, run_folder: Path) -> None:
        self._folder = run_folder / "advisor"
        self._log = run_folder / "pipeline.log"

    def save(self, round: int, exchange: Exchange) -> None:
        write_atomically(self._path(round, "question"), exchange.question)
        write_atomically(self._path(round, "answer"), exchange.answer)

    def get(self, round: int) -> Exchange | None:
        paths = self._path(round, "question"), self._path(round, "answer")
        return (
            Exchange(*(path.read_bytes().decode() for path in paths))
            if all(map(Path.exists, paths))
            else None
        )

    def conversation(self, rounds: int | None = None) -> list[Exchange]:
        count = len(list(self._folder.glob("*-answer.md"))) if rounds is None else rounds
        return [exchange for round in range(1, count + 1) if (exchange := self.get(round))]

    def log(self, line: str) -> None:
        self._log.parent.mkdir(parents=True, exist_ok=True)
        with self._log.open("a", encoding="utf-8") as log:
            log.write(f"{now().isoformat()} {line}\n")

    def _path(self, round: int, part: str) -> Path:
        return self._folder / f"round-{round:02}-{part}.md"
