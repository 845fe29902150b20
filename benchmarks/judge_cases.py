"""Labelled sentences with the work that each cites, split so that no claim or text is on both sides."""

import gzip
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.data import data
from litloop.works.record import Work

_LABELS = {"SUPPORT": "supported", "REFUTE": "contradicted"}
_CITATION = re.compile(
    r"\s*(?:[\[(][^\[\]()]*<\|\w+\|>[^\[\]()]*[\])]|[\d,–]*<\|\w+\|>[\d,–]*|\[[\d,–\s-]+\])"
)


@dataclass(frozen=True)
class Example:
    claim: str
    work: Work
    label: str
    group: str
    """Shared by all examples that a chain of common claims and texts connects."""

    @property
    def markdown(self) -> str:
        return f"{self.claim.rstrip('. ')} [@{self.work.citekey}]."

    @property
    def for_calibration(self) -> bool:
        return int(self.group, 16) % 5 < 2


def examples(name: str) -> list[Example]:
    """In an order that looks random and is always the same, so that the first n are a fair sample."""
    documents = {document["doc_id"]: document for document in _lines(f"{name}/corpus.jsonl.gz")}
    claims = list(_lines(f"{name}/claims_train.jsonl" + ("" if name == "scifact" else ".gz")))
    groups = _groups(claims)
    found = []
    for claim in claims:
        for id_ in dict.fromkeys(claim["cited_doc_ids"]):
            title, abstract = documents[id_]["title"], " ".join(documents[id_]["abstract"])
            labels = [_LABELS[item["label"]] for item in claim["evidence"].get(str(id_), [])]
            work = Work(citekey=f"d{id_}", title=title or "Untitled", abstract=abstract)
            text = _CITATION.sub("", claim["claim"])
            found.append(Example(text, work, labels[0] if labels else "unsupported", _digest(groups[id_])))
    return sorted(found, key=lambda example: _digest(example.markdown))


def _lines(relative: str) -> Iterator[dict]:
    with (gzip.open if relative.endswith(".gz") else open)(data(relative), "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def _groups(claims: list[dict]) -> dict[int, int]:
    """The lowest document that each is connected with. A claim and its negation cite the same ones."""
    linked: dict[int, set[int]] = {}
    for claim in claims:
        group = set().union(*(linked.get(id_, {id_}) for id_ in claim["cited_doc_ids"]))
        linked |= dict.fromkeys(group, group)
    return {id_: min(group) for id_, group in linked.items()}


def _digest(value: object) -> str:
    return hashlib.sha256(str(value).encode()).hexdigest()
