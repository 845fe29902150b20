"""Duplicate merging: quality on three labelled searches, and speed on large libraries."""

import csv
import gzip
import json
import random
import string
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import data
from litloop.project.ledger import Ledger
from litloop.project.ledger.works import Origin, Stored
from litloop.works.markup import plain_text
from litloop.works.names import is_cut_short, parse_authors
from litloop.works.record import Author, Work

# Per search: the least F1 that we accept, and bib-dedupe's published F1.
TARGETS = {"stroke": (0.99, 0.997), "haematology": (0.94, 0.941), "digital_work": (0.98, 0.999)}
MOST_WRONG_MERGES = 2
KINDS = {"article": "article-journal", "inproceedings": "paper-conference", "book": "book"}


@dataclass(frozen=True)
class Score:
    """Counted in records, as bib-dedupe does: of each true group, exactly one should be left."""

    removed: int
    missed: int
    lost: int
    """Groups of which no record is left."""
    wrong_merges: int
    """Stricter than `lost`: over all works, the number of true groups in a work beyond the first."""

    @property
    def f1(self) -> float:
        return 2 * self.removed / (2 * self.removed + self.missed + self.lost)


def read_search(name: str) -> tuple[list[Work], dict[str, str]]:
    """The records, and for each key the name of its true group."""
    with gzip.open(data(f"dedupe/{name}/records_pre_merged.csv.gz"), "rt", encoding="utf-8") as file:
        works = [_work(row) for row in csv.DictReader(file)]
    group = {work.citekey: work.citekey for work in works}
    with data(f"dedupe/{name}/merged_record_ids.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            keys = row["merged_ids"].split(";")
            group |= {key: keys[0] for key in keys if key in group}
    return works, group


def read_held_out() -> tuple[list[Work], dict[str, str]]:
    """A screening set with a few marked duplicates and no authors, from which no rule was drawn."""
    with gzip.open(data("screening/Kitchenham_2010.csv.gz"), "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    works = [
        Work(citekey=row["record_id"], title=row["title"], abstract=row["abstract"], year=row["year"] or None)
        for row in rows
    ]
    return works, {row["record_id"]: row["duplicate_record_id"] or row["record_id"] for row in rows}


def _work(row: dict[str, str]) -> Work:
    cell = {name: "" if value == "UNKNOWN" else plain_text(value) for name, value in row.items()}
    return Work(
        citekey=cell["ID"],
        kind=KINDS.get(cell["ENTRYTYPE"], ""),
        title=cell["title"],
        authors=parse_authors(cell["author"]),
        more_authors=is_cut_short(cell["author"]),
        year=int(cell["year"]) if cell["year"].isdigit() else None,
        venue=cell["journal"] or cell.get("booktitle", ""),
        volume=cell["volume"],
        issue=cell["number"],
        pages=cell["pages"],
        abstract=cell.get("abstract", ""),
        doi=cell.get("doi"),
    )


def store(works: Iterable[Work]) -> tuple[list[Stored], float]:
    """What a new ledger makes of the records, and the CPU seconds that it takes."""
    with TemporaryDirectory() as folder:
        ledger = Ledger(Path(folder) / "ledger.sqlite")
        start = time.process_time()
        stored = ledger.works.store(works, Origin("import", "benchmark"))
        ledger.close()
        return stored, time.process_time() - start


def score(works: Sequence[Work], group: dict[str, str]) -> Score:
    stored, _ = store(works)
    placed = {(each.work.citekey, group[work.citekey]) for work, each in zip(works, stored, strict=True)}
    kept = {key for key, _ in placed}
    left = Counter(group[key] for key in kept)
    sizes = Counter(group.values())
    return Score(
        removed=sum(size - max(left[name], 1) for name, size in sizes.items()),
        missed=sum(count - 1 for count in left.values()),
        lost=len(sizes) - len(left),
        wrong_merges=len(placed) - len(kept),
    )


def varied(number: int, chance: random.Random) -> Work:
    def word() -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=7))

    return Work(
        title=" ".join(word() for _ in range(10)),
        authors=tuple(Author(family=word().title(), given="A.") for _ in range(4)),
        year=chance.randint(1990, 2025),
        venue=f"Journal of {word()}",
        volume=str(chance.randint(1, 90)),
        pages=str(chance.randint(1, 2000)),
        abstract=" ".join([word()] * 150),
        doi=f"10.1000/{number}",
    )


def alike(number: int, chance: random.Random) -> Work:
    """One author, one year and no identifiers, with titles that differ in a number."""
    title = f"A study of lichen growth on coastal granite at site {number}"
    return Work(title=title, authors=(Author(family="Wang", given="Y."),), year=2020, venue="Lichenologist")


def _speed(make: Callable[[int, random.Random], Work]) -> None:
    chance = random.Random(0)
    works = [make(number, chance) for number in range(50_000)]
    (_, small), (stored, large) = store(works[:5_000]), store(works)
    print(
        f"50,000 {make.__name__} records: {large:.1f} s of CPU (target 25), {large / small:.1f} times 5,000 "
        f"(target 13), {len({each.work.citekey for each in stored}):,} works"
    )


def main() -> None:
    for name, (target, published) in TARGETS.items():
        works, group = read_search(name)
        for order, records in (
            ("file order", works),
            ("shuffled", random.Random(0).sample(works, len(works))),
        ):
            result = score(records, group)
            print(
                f"{name}, {order}: F1 {result.f1:.3f} (target {target}, bib-dedupe {published}), "
                f"{result.wrong_merges} wrong merges (at most {MOST_WRONG_MERGES}), "
                f"{result.removed} duplicates merged, {result.missed} missed"
            )
    held_out = score(*read_held_out())
    print(f"Kitchenham, held out: {held_out}")
    items = json.loads(data("scifact/library.json").read_text(encoding="utf-8"))
    stored, seconds = store([Work(citekey=i["id"], title=i["title"], abstract=i["abstract"]) for i in items])
    kept = len({each.work.citekey for each in stored})
    print(f"SciFact: {kept:,} works of {len(items):,} abstracts, {seconds:.1f} s of CPU (target about 1)")
    _speed(varied)
    _speed(alike)


if __name__ == "__main__":
    main()
