"""How well `update` tells, by words alone, which sentence a new paper is about.

Each SciFact abstract that supports or refutes a claim plays the new paper. The report is that claim and the
nine claims most like it that cite other papers. The bars were chosen on the other half of the papers.
"""

import json
import zlib
from typing import Any

from benchmarks.data import data
from litloop.library.passages import keyword_scores, sentences_of
from litloop.workflows.updates.bearing import Bearing, Paper, Said

NEIGHBOURS = 9


def neighbours(claim: dict[str, Any], paper: int, claims: list[dict[str, Any]]) -> list[Said]:
    scores = keyword_scores(claim["claim"], [other["claim"] for other in claims])
    by_source: dict[int, Said] = {}
    for _, other in sorted(zip(scores, claims, strict=True), key=lambda pair: -pair[0]):
        if paper not in other["cited_doc_ids"] and len(by_source) < NEIGHBOURS:
            source = other["cited_doc_ids"][0]
            by_source.setdefault(source, Said(other["claim"], (str(source),)))
    return list(by_source.values())


def main() -> None:
    records = {r["id"][1:]: r for r in json.loads(data("scifact/library.json").read_text(encoding="utf-8"))}
    claims = [*map(json.loads, data("scifact/claims_train.jsonl").read_text(encoding="utf-8").splitlines())]
    about = {doc: claim for claim in reversed(claims) for doc in claim["evidence"]}
    reported = {doc: claim for doc, claim in about.items() if zlib.crc32(doc.encode()) % 2}
    right = wrong = exact = alarms = 0
    for doc, claim in reported.items():
        paper = Paper(records[doc]["title"], sentences_of(records[doc]["abstract"]))
        others = neighbours(claim, int(doc), claims)
        own, *rest = (fit.close for fit in Bearing([Said(claim["claim"], ("own",)), *others]).of(paper))
        right, wrong, exact = right + own, wrong + sum(rest), exact + (own and not any(rest))
        alarms += any(fit.close for fit in Bearing(others).of(paper))
    count = len(reported)
    print(f"{count} papers, each against a report of {NEIGHBOURS + 1} sentences")
    print(f"  its sentence is named: {right / count:.0%}; that and no other: {exact / count:.0%}")
    print(f"  named sentences that are the right one: {right / (right + wrong):.0%}")
    print(f"  with its sentence left out, some other is named: {alarms / count:.0%}")


if __name__ == "__main__":
    main()
