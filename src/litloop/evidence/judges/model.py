"""A language model as judge."""

import json
from collections.abc import Sequence
from pathlib import Path

import json_repair

from litloop.evidence.judge import Case, Complete, Verdict

_PROMPT = Path(__file__).with_name("prompt.md")


class ModelJudge:
    def __init__(self, complete: Complete, name: str) -> None:
        self._complete = complete
        self.name = name

    async def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        """In one call. A case that the reply does not decide is `unknown`."""
        asked = [
            {"id": n, "sentence": case.sentence, "passages": case.passages} for n, case in enumerate(cases, 1)
        ]
        reply = await self._complete(
            _PROMPT.read_text(encoding="utf-8"), json.dumps({"cases": asked}, ensure_ascii=False)
        )
        given = _entries(json_repair.loads(reply.rpartition("</think>")[2]))
        by_id = {str(entry.get("id")): entry for entry in given}
        return [_verdict(by_id.get(str(n), {})) for n in range(1, len(cases) + 1)]


def _entries(reply: object) -> list[dict[str, object]]:
    if isinstance(reply, list):
        return [entry for item in reply for entry in _entries(item)]
    if isinstance(reply, dict):
        return _entries(reply["verdicts"]) if "verdicts" in reply else [reply]
    return []


def _verdict(entry: dict[str, object]) -> Verdict:
    passage = entry.get("passage")
    for support in ("supported", "contradicted", "unsupported"):
        if str(entry.get("support")).strip().lower() == support:
            reason = " ".join(str(entry.get("reason") or "").encode(errors="replace").decode().split())[:300]
            return Verdict(support, reason, passage - 1 if isinstance(passage, int) else None)
    return Verdict("unknown", "Its reply could not be used.", lasting=False)
