"""Adding 5,000 and 50,000 records with `litloop add`, and a keyword search in the larger library.

The records are made up from a fixed seed. Words and names follow a power law, as real ones do, so that
many records share a first author, a journal or the start of a title.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.data import DATA
from benchmarks.measuring import measure
from litloop.library.formats import WRITTEN_FORMATS, write_records
from litloop.library.formats.fields import SIGNATURE
from litloop.library.search import LibrarySearch
from litloop.project.project import Project
from litloop.works.record import Author, Work

SIZES = (5_000, 50_000)
SYLLABLES = [
    consonant + vowel for consonant in "bcdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "an")
]


def vocabulary(size: int, seed: int) -> Callable[[int], list[str]]:
    chance = random.Random(seed)
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(size)]
    weights = list(itertools.accumulate(1 / (rank + 5) for rank in range(size)))
    return lambda count: chance.choices(words, cum_weights=weights, k=count)


def made_up_works(count: int) -> Iterator[Work]:
    chance = random.Random(1)
    words, names, journals = vocabulary(40_000, 2), vocabulary(30_000, 3), vocabulary(1_500, 4)
    for number in range(count):
        page = chance.randint(1, 2_000)
        yield Work(
            citekey=f"key{number}",
            kind="article-journal",
            title=" ".join(words(chance.randint(6, 16))).capitalize(),
            authors=tuple(
                Author(family=family.title().replace("uz", "üz"), given=names(1)[0].title())
                for family in names(chance.randint(1, 8))
            ),
            year=chance.randint(1985, 2026),
            venue=f"Journal of {journals(1)[0].title()}",
            volume=str(chance.randint(1, 120)),
            pages=f"{page}-{page + chance.randint(2, 20)}",
            doi=f"10.{1000 + number % 300}/made.{number}" if chance.random() < 0.8 else None,
            abstract=" ".join(f"{' '.join(words(9))}, {' '.join(words(10))}.".capitalize() for _ in range(8)),
        )


def write_export(path: Path, count: int, format: str) -> None:
    """Unsigned, so that it is cleaned like anyone else's export."""
    text = write_records(made_up_works(count), format).replace(SIGNATURE, "elsewhere")
    path.write_text(text, encoding="utf-8", newline="")


def timed_add(export: Path, root: Path) -> tuple[float, float, str]:
    """Seconds, peak megabytes and a summary, of the whole command in a process of its own."""
    cost = measure(sys.executable, "-m", "litloop", "add", export, "--root", root, "--offline", "--json")
    result = json.loads(cost.output)
    return (
        cost.seconds,
        cost.megabytes,
        f"{cost.cpu:.1f} s of CPU, {result['added']:,} added of {result['read']:,}",
    )


def time_searches(root: Path) -> None:
    queries = [" ".join(work.title.split()[1:5]) for work in made_up_works(50)]
    with Project(root) as project:
        search, seconds = LibrarySearch(project), []
        for query in queries:
            started = time.perf_counter()
            assert search.search(query).hits
            seconds.append(time.perf_counter() - started)
    first, *others = seconds
    print(f"first search, which builds the index: {first:.1f} s")
    median, slowest = 1000 * statistics.median(others), 1000 * max(others)
    print(f"keyword search: median {median:.0f} ms, slowest {slowest:.0f} ms (target 50 ms)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", choices=WRITTEN_FORMATS, default="bib")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, times = Path(scratch), []
        os.environ.update(LITLOOP_HOME=str(folder / "home"), LITLOOP_EMBEDDER="none")
        for size in SIZES:
            export, root = folder / f"{size}.{arguments.format}", folder / str(size)
            write_export(export, size, arguments.format)
            seconds, megabytes, summary = timed_add(export, root)
            times.append(seconds)
            print(f"add {size:,}: {seconds:.1f} s (target 60), {megabytes:.0f} MB (target 1,000); {summary}")
        print(f"ratio: {times[1] / times[0]:.1f} (target 13)")
        print("add again: {:.1f} s, {:.0f} MB; {}".format(*timed_add(export, root)))
        if (scifact := DATA / "scifact" / "library.json").exists():
            print("add SciFact: {:.1f} s, {:.0f} MB; {}".format(*timed_add(scifact, folder / "scifact")))
        time_searches(root)


if __name__ == "__main__":
    main()
