"""What runs and loops cost an outside agent, and how they ended, from their journals.

python -m benchmarks.real_work PROJECT...
"""

import json
import sys
from pathlib import Path

from litloop.workflows.budget import estimate_tokens


def row(journal: Path) -> list[object]:
    events = [json.loads(line) for line in journal.read_text(encoding="utf-8").splitlines()]
    calls = [event for event in events if event["event"] == "tool"]
    written = sum(estimate_tokens(json.dumps(call["arguments"], ensure_ascii=False)) for call in calls)
    return [
        journal.parent.name if journal.stem == "events" else journal.name.partition(".")[0],
        len(calls),
        f"{sum(call['result_tokens'] for call in calls):,}",
        f"{written:,}",
        sum(bool(call["refusal"]) for call in calls),
        passing(journal.with_name("evidence.json")),
    ]


def passing(evidence: Path) -> str:
    """Cited sentences with no fault that the judge, if there was one, found supported."""
    if not evidence.exists():
        return ""
    record = json.loads(evidence.read_text(encoding="utf-8"))
    cited = [sentence for sentence in record["sentences"] if sentence["citekeys"]]
    sound = [s for s in cited if all(problem["severity"] != "fault" for problem in s["problems"])]
    return f"{sum(not record['judge'] or s['support'] == 'supported' for s in sound)} of {len(cited)}"


def main() -> None:
    print("| Work | Tool calls | Tokens read | Tokens written | Refusals | Cited sentences passing |")
    print("|---|---|---|---|---|---|")
    for project in map(Path, sys.argv[1:]):
        for journal in sorted((project / "research").rglob("*.jsonl")):
            print("| " + " | ".join(map(str, row(journal))) + " |")


if __name__ == "__main__":
    main()
