"""A language model as judge."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import json_repair

from litloop.errors import LitloopError
from litloop.evidence.judge import Case, Complete, Verdict

_PROMPT = Path(__file__).with_name("prompt.md")


class ModelJudge:
    def __init__(self, complete: Complete, name: str) -> None:
        self._complete = complete
        self.name = name

    async def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        """In one call, and one more for what the reply left open. What stays open is `unknown`."""
        verdicts = dict(zip(cases, await self._ask(cases), strict=True))
        if undecided := [case for case, verdict in verdicts.items() if not verdict.lasting]:
            # What the first call decided is paid for, and must not be lost with the second.
            with suppress(LitloopError):
                verdicts.update(zip(undecided, await self._ask(undecided), strict=True))
        return [verdicts[case] for case in cases]

    async def _ask(self, cases: Sequence[Case]) -> list[Verdict]:
        asked = [
            {"id": n, "sentence": case.sentence, "passages": case.passages} for n, case in enumerate(cases, 1)
        ]
        reply = await self._complete(
            _PROMPT.read_text(encoding="utf-8"), json.dumps({"cases": asked}, ensure_ascii=False)
        )
        try:
            given = _entries(json_repair.loads(reply.rpartition("</think>")[2]))
        except (RecursionError, ValueError):
            given = []
        if len(given) == len(cases) and not any("id" in entry for entry in given):
            return [_verdict([entry]) for entry in given]
        numbers = map(str, range(1, len(cases) + 1))
        return [_verdict([entry for entry in given if str(entry.get("id")) == n]) for n in numbers]


def _entries(reply: object) -> list[dict[str, object]]:
    if isinstance(reply, list):
        return [entry for item in reply for entry in _entries(item)]
    if isinstance(reply, dict):
        return _entries(reply["verdicts"]) if "verdicts" in reply else [reply]
    return []


def _verdict(entries: list[dict[str, object]]) -> Verdict:
    """Entries that disagree decide nothing: one may be an echo of a verdict that a passage dictates."""
    said = {str(entry.get("support")).strip().lower() for entry in entries}
    for support in ("supported", "contradicted", "unsupported"):
        if said == {support}:
            entry = entries[0]
            passage = entry.get("passage")
            reason = " ".join(str(entry.get("reason") or "").encode(errors="replace").decode().split())[:300]
            return Verdict(support, reason, passage - 1 if isinstance(passage, int) else None)
    return Verdict("unknown", "Its reply could not be used.", lasting=False)
