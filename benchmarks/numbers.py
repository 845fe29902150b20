"""The number check on Citation-Integrity (labelled by Sarol et al. 2024)."""

import gzip
import json
import random
import re
from collections.abc import Iterator

from benchmarks.data import data
from litloop.evidence.numbers import Standing, stand
from litloop.works.text import Passage

_MARKER = re.compile(r"[\[(][^\[\]()]*<\|\w+\|>[^\[\]()]*[\])]|<\|\w+\|>")


def lines(name: str) -> list[dict]:
    with gzip.open(data(f"citation-integrity/{name}.jsonl.gz"), "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def accurate() -> Iterator[tuple[int, str, list[Passage]]]:
    passages = {doc["doc_id"]: doc["abstract"] for doc in lines("corpus")}
    for claim in lines("claims_train"):
        if {label["label"] for labels in claim["evidence"].values() for label in labels} == {"SUPPORT"}:
            sentences = [
                Passage(citekey="k", text=s) for doc in claim["cited_doc_ids"] for s in passages[doc]
            ]
            yield claim["id"], _MARKER.sub("", claim["claim"]), sentences


def altered(claim: str, standing: Standing, chance: random.Random) -> str | None:
    """The sentence with one digit of the number changed, if the number stands in the passage as written."""
    start, end = standing.quantity.start, standing.quantity.end
    digits = re.match(r"[\d.,]*\d", claim[start:end])
    if not (digits and standing.verdict == "confirmed" and standing.theirs.startswith(digits[0])):
        return None
    at = start + chance.choice([i for i, character in enumerate(digits[0]) if character.isdigit()])
    return claim[:at] + chance.choice([d for d in "123456789" if d != claim[at]]) + claim[at + 1 :]


def main() -> None:
    for half, name in enumerate(("even ids (tuned on)", "odd ids (held out)")):
        chance, sentences, alarms, verdicts = random.Random(0), 0, 0, []
        for id, claim, passages in accurate():
            if id % 2 != half:
                continue
            standings = list(stand(claim, passages))
            sentences += 1
            alarms += any(standing.verdict == "mismatch" for standing in standings)
            for standing in standings:
                if changed := altered(claim, standing, chance):
                    after = [
                        s.verdict
                        for s in stand(changed, passages)
                        if s.quantity.start == standing.quantity.start
                    ]
                    verdicts.append(after[0] if after else "confirmed")
        flagged = 1 - verdicts.count("confirmed") / len(verdicts)
        print(f"{name}:")
        print(
            f"  number_mismatch on {alarms} of {sentences} accurate sentences: {alarms / sentences:.1%} (target: at most 3%)"
        )
        print(f"  altered numbers flagged: {flagged:.1%} of {len(verdicts)} (target: at least 90%)")
        print(f"  of which as number_mismatch: {verdicts.count('mismatch') / len(verdicts):.1%}")


if __name__ == "__main__":
    main()
