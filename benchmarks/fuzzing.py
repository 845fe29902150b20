"""Spoiled text, and text with one piece repeated thousands of times, through every parser that we wrote.

A parser may refuse a text. It may not crash, nor take far more than ten times as long for ten times as much.
"""

import argparse
import gc
import logging
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.faults.parsers import feed, parsers, pumped, spoiled

Parser = Callable[[str], object]

SHORT, LONG = 2_000, 20_000
NOTICEABLE_SECONDS, WORST_GROWTH = 1.0, 30


def seconds(parser: Parser, text: str) -> float:
    """Without the garbage collector, whose full passes fall only in long runs and would look like growth."""
    gc.disable()
    started = time.process_time()
    try:
        feed(parser, text)
    finally:
        gc.enable()
    return time.process_time() - started


def findings(parser: Parser, sample: str, chance: random.Random, count: int) -> Iterator[str]:
    for number in range(count):
        text = spoiled(sample, chance)
        try:
            feed(parser, text)
            if number % 20 == 0:
                text, of_length = pumped(sample, chance)
                long = seconds(parser, of_length(LONG))
                if long > NOTICEABLE_SECONDS and long > WORST_GROWTH * seconds(parser, of_length(SHORT)):
                    yield f"{long:.1f} s for {text!r}"
        except Exception as error:  # noqa: BLE001
            yield f"{error!r} for {text!r}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--count", type=int, default=500, help="spoiled texts for each parser")
    options.add_argument("--seed", type=int, default=1)
    arguments, found = options.parse_args(), 0
    logging.disable()
    with tempfile.TemporaryDirectory() as folder, parsers(Path(folder)) as table:
        for name, (parser, sample) in table.items():
            for finding in findings(parser, sample, random.Random(arguments.seed), arguments.count):
                print(f"{name}: {finding}", flush=True)
                found += 1
    print(f"{len(table)} parsers, {arguments.count} spoiled texts each: {found} crashes or blow-ups")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
