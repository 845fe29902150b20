"""`knowledge/surveys/<slug>/survey.json`, and the order of its stages."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from litloop.errors import InputError
from litloop.workflows.loops.commands import STAGES, Stage
from litloop.workflows.loops.record import CamelCase

StageStatus = Literal["pending", "running", "done", "failed", "skipped"]

ORDER = list(STAGES)


class StageState(CamelCase):
    status: StageStatus = "pending"
    loop_id: str | None = None
    reason: str | None = None

    @property
    def settled(self) -> bool:
        return self.status in ("done", "skipped")


class Survey(CamelCase):
    version: int = Field(1, alias="schema")
    slug: str
    topic: str
    legacy: bool = False
    """It began as a folder with only a report in it."""
    stages: dict[Stage, StageState] = {}

    @model_validator(mode="after")
    def _with_every_stage(self) -> Self:
        self.stages = {stage: self.stages.get(stage, StageState()) for stage in ORDER}
        return self

    @property
    def next_stage(self) -> Stage | None:
        return next((stage for stage, state in self.stages.items() if not state.settled), None)

    @property
    def skipped(self) -> list[Stage]:
        return [stage for stage, state in self.stages.items() if state.status == "skipped"]

    def unfinished_before(self, stage: Stage) -> list[Stage]:
        return [earlier for earlier in ORDER[: ORDER.index(stage)] if not self.stages[earlier].settled]

    def require_turn(self, stage: Stage) -> None:
        """Refuse a stage that is out of order."""
        if unfinished := self.unfinished_before(stage):
            first = unfinished[0]
            raise InputError(
                f"The {first} stage of “{self.topic}” is {self.stages[first].status}. "
                f"Finish survey-{first} first, or skip it with --force."
            )
        if (state := self.stages[stage]).settled:
            origin = " (the folder held a report before it had stages)" if self.legacy else ""
            raise InputError(
                f"The {stage} stage of “{self.topic}” is {state.status}{origin}. "
                "To do it again, and reset the stages after it, use --force."
            )

    def begin(self, stage: Stage, loop_id: str) -> None:
        """What is unfinished before the stage is skipped, and what comes after it starts anew."""
        for earlier in self.unfinished_before(stage):
            self.stages[earlier] = StageState(status="skipped", reason="forced")
        self.stages |= {later: StageState() for later in ORDER[ORDER.index(stage) :]}
        self.stages[stage] = StageState(status="running", loop_id=loop_id)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_none=True)
