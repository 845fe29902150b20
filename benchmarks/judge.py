"""A judge on SciFact (labelled by Wadden et al. 2020) and Citation-Integrity (Sarol et al. 2024).

Each sentence goes through the check, which picks the passages. Only held-out sentences are scored.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.judge_cases import Example, examples
from litloop.agent.models import completer
from litloop.errors import LitloopError
from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.judge import Judge
from litloop.evidence.judges import choose_judge
from litloop.project.project import Project
from litloop.project.settings import load_settings

DATA_SETS = ("scifact", "citation-integrity")
LABELS = ("supported", "contradicted", "unsupported")
STEPS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
RIGHT_AT_LEAST = {"supported": 0.9, "contradicted": 0.85}

Table = Counter[tuple[str, str]]
"""How often each true label met each verdict."""


def verdicts(project: Project, judge: Judge, chosen: Sequence[Example]) -> list[str]:
    corpus = LedgerCorpus(project, [example.work for example in chosen])
    manuscript = "\n\n".join(example.markdown for example in chosen)
    findings = asyncio.run(check_text(manuscript, corpus, judge=judge))
    by_line = {sentence.line: sentence.support for sentence in findings.sentences if sentence.citekeys}
    return [by_line[2 * index + 1] for index in range(len(chosen))]


def tabulate(chosen: Sequence[Example], given: Sequence[str]) -> Table:
    return Counter(zip((example.label for example in chosen), given, strict=True))


def counts(table: Table, label: str) -> tuple[int, int, int]:
    """How often the label was given rightly, was given, and was due."""
    given = sum(count for (_, verdict), count in table.items() if verdict == label)
    due = sum(count for (truth, _), count in table.items() if truth == label)
    return table[label, label], given, due


def precision(table: Table, label: str) -> float:
    right, given, _ = counts(table, label)
    return right / (given or 1)


def macro_f1(table: Table) -> float:
    """`unknown` is never right."""
    return statistics.mean(
        2 * right / (given + due or 1) for right, given, due in (counts(table, label) for label in LABELS)
    )


def resampled(chosen: Sequence[Example], given: Sequence[str]) -> list[Table]:
    """Whole groups are drawn, because claims about one paper are not independent."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for example, verdict in zip(chosen, given, strict=True):
        groups.setdefault(example.group, []).append((example.label, verdict))
    chance, pool = random.Random(0), list(groups.values())
    return [
        Counter(pair for group in chance.choices(pool, k=len(pool)) for pair in group) for _ in range(1000)
    ]


def interval(values: Sequence[float]) -> str:
    cuts = statistics.quantiles(values, n=40)
    return f"(95% interval {cuts[0]:.2f} to {cuts[-1]:.2f})"


def score(project: Project, judge: Judge, name: str, limit: int | None) -> None:
    chosen = [example for example in examples(name) if not example.for_calibration][:limit]
    start = time.process_time()
    given = verdicts(project, judge, chosen)
    seconds = (time.process_time() - start) / len(chosen)
    table, draws = tabulate(chosen, given), resampled(chosen, given)
    merged = tabulate(chosen, [verdict.replace("unknown", "unsupported") for verdict in given])
    print(f"{name}, {len(chosen)} held-out pairs, {judge.name}, {seconds:.2f} s of CPU each")
    print(f"  macro-F1 {macro_f1(table):.3f} {interval([macro_f1(draw) for draw in draws])}")
    print(f"  macro-F1 with unknown read as unsupported {macro_f1(merged):.3f}")
    for label in LABELS:
        right, said, due = counts(table, label)
        spread = interval([precision(draw, label) for draw in draws])
        print(f"  {label}: right in {right} of {said}, {precision(table, label):.1%} {spread}; due in {due}")
    print(f"  {'label, verdict':15}", *(f"{verdict:>12}" for verdict in (*LABELS, "unknown")))
    for label in LABELS:
        print(f"  {label:15}", *(f"{table[label, verdict]:12}" for verdict in (*LABELS, "unknown")))


def calibrate(project: Project, limit: int | None) -> None:
    """For each verdict, the lowest threshold at which it is right often enough."""
    from litloop.evidence.judges.local import LocalJudge, Thresholds

    chosen = [example for example in examples("scifact") if example.for_calibration][:limit]
    model, tables = project.settings.local_judge, {}
    print(f"scifact, {len(chosen)} pairs for calibration, {model}")
    for step in STEPS:
        judge = LocalJudge(model, asked_for=True, thresholds=Thresholds(step, step))
        table = tables[step] = tabulate(chosen, verdicts(project, judge, chosen))
        rates = (f"{label} right {precision(table, label):.1%}," for label in RIGHT_AT_LEAST)
        print(f"  at {step:.2f}:", *rates, f"macro-F1 {macro_f1(table):.3f}")
    for label, wanted in RIGHT_AT_LEAST.items():
        lowest = next((step for step in STEPS if precision(tables[step], label) >= wanted), "none")
        print(f"  threshold for {label}, to be right {wanted:.0%} of the time: {lowest}")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judge", description=__doc__)
    parser.add_argument("--judge", choices=("local", "model"), help="default: local, unless --model is given")
    parser.add_argument("--model", help="provider:name; default: LITLOOP_MODEL")
    parser.add_argument("--data", choices=DATA_SETS, help="default: both")
    parser.add_argument("--limit", type=int, help="take only this many pairs of each data set")
    parser.add_argument("--calibrate", action="store_true", help="find the local judge's thresholds")
    asked = parser.parse_args(arguments)
    settings = load_settings(judge=asked.judge or ("model" if asked.model else "local"), model=asked.model)
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch), settings) as project:
        complete = completer(settings) if settings.judge == "model" else None
        judge = choose_judge(project, complete, model_name=settings.model)
        if asked.calibrate:
            calibrate(project, asked.limit)
        else:
            for name in [asked.data] if asked.data else DATA_SETS:
                score(project, judge, name, asked.limit)


if __name__ == "__main__":
    try:
        main()
    except LitloopError as error:
        sys.exit(str(error))
