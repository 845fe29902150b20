"""Ranking quality on SciFact, the cost of a first search, and keyword speed in a large library.

    python -m benchmarks.retrieval [quality] [speed] [--tuning-half]

The claims are split in two by the paper that they cite, so that a claim and its negation stay together.
Weights were chosen on one half; the other is reported.
"""

import json
import math
import random
import re
import statistics
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import tantivy

from benchmarks.data import data
from litloop.library.meaning import Meaning
from litloop.library.search import LibrarySearch
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.project.settings import load_settings
from litloop.works.record import Work

Claim = tuple[str, set[str]]
Ranker = Callable[[str], list[str]]

LARGE = 50_000


def abstracts() -> list[Work]:
    records = json.loads(data("scifact/library.json").read_text(encoding="utf-8"))
    return [Work(citekey=each["id"], title=each["title"], abstract=each["abstract"]) for each in records]


def claims(half: int) -> list[Claim]:
    rows = map(json.loads, data("scifact/claims_train.jsonl").read_text(encoding="utf-8").splitlines())
    return [
        (row["claim"], {f"d{id_}" for id_ in row["cited_doc_ids"]})
        for row in rows
        if zlib.crc32(str(min(row["cited_doc_ids"])).encode()) % 2 == half
    ]


def ndcg(ranking: list[str], cited: set[str]) -> float:
    gains = [1 / math.log2(place + 2) for place in range(10)]
    found = sum(gain for gain, key in zip(gains, ranking, strict=False) if key in cited)
    return found / sum(gains[: len(cited)])


def bm25(works: list[Work], fields: list[str]) -> Ranker:
    """tantivy as it comes, with its English stemmer."""
    builder = tantivy.SchemaBuilder().add_text_field("key", stored=True, tokenizer_name="raw")
    for name in ("title", "abstract", "both"):
        builder.add_text_field(name, tokenizer_name="en_stem")
    index = tantivy.Index(builder.build())
    with index.writer(num_threads=1) as writer:
        for work in works:
            texts = {"title": work.title, "abstract": work.abstract, "both": f"{work.title} {work.abstract}"}
            writer.add_document(tantivy.Document(key=work.citekey, **texts))
    index.reload()
    searcher = index.searcher()

    def rank(claim: str) -> list[str]:
        query = index.parse_query(" ".join(re.findall(r"[^\W_]+", claim.lower())), fields)
        return [searcher.doc(address)["key"][0] for _, address in searcher.search(query, 10).hits]

    return rank


def ours(project: Project) -> Ranker:
    search = LibrarySearch(project)
    return lambda claim: [hit.work.citekey for hit in search.search(claim).hits]


@contextmanager
def library(works: list[Work]) -> Iterator[tuple[Project, Project]]:
    """One project, opened with the embedding model and without it."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(folder) as project,
        Project(folder, load_settings(embedder="none")) as plain,
    ):
        if Meaning(project).closeness("a test", ["a trial"]) == [None]:
            sys.exit("This benchmark needs the embedding model.")
        project.ledger.works.store(works, Origin("import", "benchmark"))
        yield project, plain


def seconds(rank: Ranker, claim: str) -> float:
    start = time.perf_counter()
    rank(claim)
    return time.perf_counter() - start


def quality(works: list[Work], asked: list[Claim]) -> None:
    def scores(rank: Ranker) -> list[float]:
        return [ndcg(rank(claim), cited) for claim, cited in asked]

    baseline = max((scores(bm25(works, fields)) for fields in (["both"], ["title", "abstract"])), key=sum)
    print(f"SciFact nDCG@10, {len(asked)} claims (target: a gain of at least 0.035 with the model)")
    print(f"  stemmed BM25, the better of one field and two  {statistics.fmean(baseline):.3f}", flush=True)
    with library(works) as (project, plain):
        for name, rank in (("keywords only", ours(plain)), ("with the model", ours(project))):
            found = scores(rank)
            gains = [new - old for new, old in zip(found, baseline, strict=True)]
            margin = 1.96 * statistics.stdev(gains) / math.sqrt(len(gains))
            gain = f"gain {statistics.fmean(gains):+.3f} ± {margin:.3f} (95%)"
            print(f"  {name:46} {statistics.fmean(found):.3f}  {gain}", flush=True)


def shuffled(works: list[Work], count: int) -> list[Work]:
    """Distinct records with real words: each takes its title's words and its sentences at random."""
    chance = random.Random(1)
    words = [word for work in works for word in work.title.split()]
    sentences = [sentence for work in works for sentence in work.abstract.split(". ")]
    return [
        Work(
            citekey=f"r{number}",
            title=" ".join(chance.choices(words, k=12)),
            abstract=". ".join(chance.choices(sentences, k=8)),
        )
        for number in range(count)
    ]


def speed(works: list[Work], asked: list[Claim]) -> None:
    with library(works) as (project, _):
        rank = ours(project)
        first, second = seconds(rank, asked[0][0]), seconds(rank, asked[-1][0])
        print(
            f"First search of {len(works):,} new abstracts, with indexing and embedding: {first:.1f} s",
            end="",
        )
        print(" (target: a whole first question within 15 s)")
        print(
            f"  another search {second:.2f} s; the same again {seconds(rank, asked[-1][0]):.3f} s", flush=True
        )
    with library(shuffled(works, LARGE)) as (_, plain):
        rank = ours(plain)
        print(f"{LARGE:,} records: indexing {seconds(rank, 'cells'):.1f} s")
        times = sorted(1000 * seconds(rank, claim) for claim, _ in asked[:200])
        print(f"  keyword search: median {times[100]:.0f} ms, 95% within {times[190]:.0f} ms (target 50 ms)")


def main() -> None:
    works, asked = abstracts(), claims(0 if "--tuning-half" in sys.argv else 1)
    parts = {"quality": quality, "speed": speed}
    for name in [name for name in parts if name in sys.argv] or parts:
        parts[name](works, asked)


if __name__ == "__main__":
    main()
