"""Verdicts in batches, each batch kept as soon as it is paid for."""

import asyncio
import hashlib
import json
from collections.abc import Sequence

from litloop.evidence.judge import Case, Judge, Verdict
from litloop.project.ledger.documents import Document
from litloop.project.project import Project

_BATCH = 8
_AT_ONCE = 4


class KeptVerdict(Document):
    stored_as = "verdict"

    verdict: Verdict = Verdict("unknown")


class CachedJudge:
    def __init__(self, judge: Judge, project: Project) -> None:
        self._judge = judge
        self._project = project

    @property
    def name(self) -> str:
        return self._judge.name

    async def judge(self, cases: Sequence[Case]) -> list[Verdict]:
        documents = self._project.ledger.documents
        verdicts = {
            case: kept.verdict for case in cases if (kept := documents.get(KeptVerdict, self._key(case)))
        }
        new = [case for case in dict.fromkeys(cases) if case not in verdicts]
        batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
        for start in range(0, len(batches), _AT_ONCE):
            # When one batch fails, those beside it still finish and are kept.
            calls = map(self._decide, batches[start : start + _AT_ONCE])
            for outcome in await asyncio.gather(*calls, return_exceptions=True):
                if isinstance(outcome, BaseException):
                    raise outcome
                verdicts |= outcome
        return [verdicts[case] for case in cases]

    async def _decide(self, batch: list[Case]) -> dict[Case, Verdict]:
        verdicts = dict(zip(batch, await self._judge.judge(batch), strict=True))
        # Checking a file must not turn its folder into a project.
        if self._project.layout.exists():
            with self._project.ledger.transaction():
                for case, verdict in verdicts.items():
                    if verdict.lasting:
                        self._project.ledger.documents.put(self._key(case), KeptVerdict(verdict=verdict))
        return verdicts

    def _key(self, case: Case) -> str:
        return hashlib.sha256(json.dumps([self.name, case.sentence, case.passages]).encode()).hexdigest()
