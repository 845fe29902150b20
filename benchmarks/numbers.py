"""The number check on Citation-Integrity (labelled by Sarol et al. 2024).

The numbers to alter are chosen without the checker: every free-standing one that the passage has too,
other than a year, a label such as `type 2`, or the level of a confidence interval.
"""

import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.data import data
from litloop.evidence.numbers import stand
from litloop.works.text import Passage

_CITATION = re.compile(
    r"[\[(][^\[\]()]*<\|\w+\|>[^\[\]()]*[\])]|[\d,–]*<\|\w+\|>[\d,–]*|\[[\d,–\s-]+\]|\(\d+(?:[,–]\s?\d+)*\)"
)
_NUMBER = re.compile(r"(?:(?<=[\s(=<>≤≥~])|(?<=\d[–-]))\d+(?:[.,]\d+)*(?![\w.,]\w|\w)")
_LABEL = re.compile(r"(?:type|phase|stage|grade|figure|fig\.|table|virus|disease)\s$", re.IGNORECASE)
_NO_QUANTITY = re.compile(r"(?:19|20)\d\d\b|95\s?% (?:CI|conf)|\d\)")


def lines(name: str) -> list[dict]:
    with gzip.open(data(f"citation-integrity/{name}.jsonl.gz"), "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def accurate(half: int) -> Iterator[tuple[str, list[Passage]]]:
    passages = {doc["doc_id"]: doc["abstract"] for doc in lines("corpus")}
    for claim in lines("claims_train"):
        labels = {label["label"] for labels in claim["evidence"].values() for label in labels}
        if labels == {"SUPPORT"} and claim["id"] % 2 == half:
            sentences = [
                Passage(citekey="k", text=s) for doc in claim["cited_doc_ids"] for s in passages[doc]
            ]
            yield _CITATION.sub("", claim["claim"]), sentences


def shared_numbers(claim: str, passages: list[Passage]) -> Iterator[re.Match[str]]:
    theirs = {number for passage in passages for number in _NUMBER.findall(_CITATION.sub("", passage.text))}
    for number in _NUMBER.finditer(claim):
        is_quantity = not (
            _LABEL.search(claim[: number.start()]) or _NO_QUANTITY.match(claim, number.start())
        )
        if is_quantity and number[0] in theirs:
            yield number


def altered(claim: str, number: re.Match[str], chance: random.Random) -> str:
    at = number.start() + chance.choice([i for i, character in enumerate(number[0]) if character.isdigit()])
    return (
        claim[:at] + chance.choice([digit for digit in "123456789" if digit != claim[at]]) + claim[at + 1 :]
    )


def verdict(claim: str, passages: list[Passage], number: re.Match[str]) -> str:
    at_the_number = (s.verdict for s in stand(claim, passages) if s.quantity.start == number.start())
    return next(at_the_number, "confirmed")


def main() -> None:
    for half, name in enumerate(("Even ids, tuned on", "Odd ids, held out")):
        chance, sentences = random.Random(0), list(accurate(half))
        alarms = sum(any(s.verdict == "mismatch" for s in stand(*sentence)) for sentence in sentences)
        numbers = [
            (claim, passages, n) for claim, passages in sentences for n in shared_numbers(claim, passages)
        ]
        before = Counter(verdict(*case) for case in numbers)
        after = Counter(verdict(altered(c, n, chance), p, n) for c, p, n in numbers for _ in range(3))
        print(f"{name}: {len(sentences)} accurate sentences, {len(numbers)} numbers altered 3 times each")
        print(f"  number_mismatch on accurate sentences: {alarms / len(sentences):.1%} (target: at most 3%)")
        print(
            f"  altered numbers flagged: {1 - after['confirmed'] / after.total():.1%} (target: at least 90%)"
        )
        print(f"    as number_mismatch: {after['mismatch'] / after.total():.1%}")
        print(f"  flagged before they were altered: {1 - before['confirmed'] / len(numbers):.1%}")


if __name__ == "__main__":
    main()
