"""False alarms and misses of `litloop check` on references, with trusted records and no service.

Every figure comes from bibliography files that go through the same function as the command.
"""

import asyncio
import csv
import gzip
import json
import logging
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.data import data
from benchmarks.reference_lists import separated
from litloop.evidence.audit import audit
from litloop.project.project import Project
from litloop.project.settings import load_settings

Fields = dict[str, str]

_FIELDS = ("author", "title", "year", "journal", "booktitle", "volume", "number", "pages", "doi", "url")
_VENUES = {
    "ICML": ("International Conference on Machine Learning", "Proc. 38th Int. Conf. Mach. Learn."),
    "ICLR": ("International Conference on Learning Representations", "Int. Conf. Learn. Represent."),
    "NeurIPS": (
        "Advances in Neural Information Processing Systems",
        "Adv. Neural Inf. Process. Syst.",
        "NIPS",
    ),
    "CVPR": (
        "Proceedings of the IEEE/CVF Conference on Computer Vision and Pattern Recognition",
        "IEEE Conf. Comput. Vis. Pattern Recognit.",
    ),
    "AAAI": (
        "Proceedings of the AAAI Conference on Artificial Intelligence",
        "Proc. AAAI Conf. Artif. Intell.",
    ),
    "Mach. Learn.": ("Machine Learning", "Mach Learn"),
    "J. Mach. Learn. Res.": ("Journal of Machine Learning Research", "JMLR"),
    "Trans. Mach. Learn. Res.": ("Transactions on Machine Learning Research", "TMLR"),
}


def bibliography(entries: Sequence[Fields]) -> str:
    def entry(number: int, fields: Fields) -> str:
        kind = "inproceedings" if fields.get("booktitle") else "article"
        values = {name: re.sub("[{}]", "", fields.get(name, "")).rstrip("\\") for name in _FIELDS}
        lines = "".join(
            f"  {name} = {{{value}}},\n" for name, value in values.items() if value not in ("", "UNKNOWN")
        )
        return f"@{kind}{{e{number},\n{lines}}}\n"

    return "\n".join(entry(number, fields) for number, fields in enumerate(entries))


def statuses(cited: Sequence[Fields] | str, trusted: Sequence[Fields]) -> list[str]:
    """The verdict on each cited entry, or on each line of a typed list."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = folder / ("cited.txt" if isinstance(cited, str) else "cited.bib")
        path.write_text(cited if isinstance(cited, str) else bibliography(cited), encoding="utf-8")
        (folder / "trusted.bib").write_text(bibliography(trusted), encoding="utf-8")
        with Project(folder, load_settings(offline=True)) as project:
            result = asyncio.run(audit(project, path, against=[folder / "trusted.bib"]))
    if isinstance(cited, str):
        by_line = {entry.reference.place.number: entry.status for entry in result.references}
        return [by_line.get(line, "unread") for line in range(1, cited.count("\n") + 2)]
    by_key = {entry.reference.key: entry.status for entry in result.references}
    return [by_key.get(f"e{number}", "unread") for number in range(len(cited))]


def show(what: str, count: int, total: int, target: str = "") -> None:
    print(f"{what:<66}{count:>5}/{total:<5}{count / total:>7.1%}  {target}")


def duplicates() -> None:
    found: list[str] = []
    for name in ("stroke", "haematology", "digital_work"):
        with gzip.open(data(f"dedupe/{name}/records_pre_merged.csv.gz"), "rt", encoding="utf-8") as file:
            records = {row["ID"]: row for row in csv.DictReader(file)}
        with data(f"dedupe/{name}/merged_record_ids.csv").open(encoding="utf-8") as file:
            groups = [
                [records[key] for key in row["merged_ids"].split(";") if key in records]
                for row in csv.DictReader(file)
            ]
        pairs = [
            random.Random(number).sample(group, 2) for number, group in enumerate(groups) if len(group) > 1
        ]
        first, second = zip(*pairs, strict=True)
        verdicts = statuses(first, second) + statuses(second, first)
        show(
            f"  {name}: verified ({verdicts.count('not_found')} not found)",
            verdicts.count("verified"),
            len(verdicts),
        )
        found += verdicts
    show(
        "One duplicate against another: verified", found.count("verified"), len(found), "target: 85% or more"
    )
    show(
        "One duplicate against another: not found", found.count("not_found"), len(found), "target: 1% or less"
    )


def initials(name: str) -> tuple[str, list[str]]:
    *given, family = name.split()
    return family, ["-".join(f"{part[0]}." for part in word.split("-") if part) for word in given]


def restyled(fields: Fields, chance: random.Random) -> Fields:
    form = chance.choice(["{family}, {dotted}", "{dotted} {family}", "{family} {bare}"])
    people = [initials(name) for name in fields["author"].split(" and ")]
    names = [
        form.format(
            family=family, dotted=" ".join(given), bare=re.sub(r"\W", "", "".join(given)).upper()
        ).strip(", ")
        for family, given in people
    ]
    venue = fields.get("booktitle", "")
    return fields | {
        "author": " and ".join(names),
        "title": chance.choice([str.lower, str.upper, str.title, str.capitalize])(fields["title"]),
        "booktitle": chance.choice(_VENUES.get(venue, [venue])),
    }


def typed(fields: Fields, number: int) -> str:
    """The entry in one of five citation styles."""
    people = [initials(name) for name in fields["author"].split(" and ")]
    title, year, venue = fields["title"].rstrip("."), fields["year"], fields.get("booktitle") or "arXiv"
    apa = ", ".join(f"{family}, {' '.join(given)}" for family, given in people)
    ieee = ", ".join(f"{' '.join(given)} {family}" for family, given in people)
    vancouver = ", ".join(
        f"{family} {re.sub(r'[.-]', '', ''.join(given)).upper()}" for family, given in people[:6]
    )
    gbt = ", ".join(f"{family} {' '.join(given).replace('.', '')}".upper() for family, given in people[:3])
    styles = (
        f"{apa} ({year}). {title}. In {venue}.",
        f"{ieee}, “{title},” in {venue}, {year}.",
        f"{vancouver}{', et al' * (len(people) > 6)}. {title}. In: {venue}; {year}.",
        f"{fields['author'].replace(' and ', ', ')}. {year}. {title}. In {venue}.",
        f"{gbt}{', et al' * (len(people) > 3)}. {title}[C]//{venue}. {year}.",
    )
    return f"[{number}] {styles[number % len(styles)]}"


def typed_list(entries: Sequence[Fields]) -> str:
    return "\n".join(typed(fields, number) for number, fields in enumerate(entries, 1))


def other_author(fields: Fields, donor: Fields, chance: random.Random) -> Fields:
    names = fields["author"].split(" and ")
    strangers = [name for name in donor["author"].split(" and ") if name not in names]
    names[chance.randrange(len(names))] = chance.choice(strangers or ["Ada Moss"])
    return fields | {"author": " and ".join(names)}


def other_year(fields: Fields, _donor: Fields, chance: random.Random) -> Fields:
    return fields | {"year": str(int(fields["year"]) + chance.choice([-3, -2, -1, 1, 2, 3]))}


def other_word(fields: Fields, donor: Fields, chance: random.Random) -> Fields:
    words = fields["title"].split()
    position = chance.randrange(len(words))
    words[position] = chance.choice(
        [word for word in donor["title"].split() if word.lower() != words[position].lower()]
    )
    return fields | {"title": " ".join(words)}


def caught(found: list[str]) -> int:
    return found.count("mismatch") + found.count("not_found")


def hallmark() -> None:
    with gzip.open(data("hallmark/dev_public.jsonl.gz"), "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    valid = [row["fields"] for row in rows if row["label"] == "VALID"]
    invented = [row for row in rows if row["label"] != "VALID"]
    chance = random.Random(0)

    found = statuses([restyled(fields, chance) for fields in valid], valid)
    show("Valid entries, restyled: verified", found.count("verified"), len(found), "target: 98% or more")
    found = statuses(typed_list(valid), valid)
    show("Valid entries, typed in five citation styles: verified", found.count("verified"), len(found))

    found = statuses([row["fields"] for row in invented], valid)
    show("Hallucinated entries: verified", found.count("verified"), len(found), "target: 2% or less")
    titles = {re.sub(r"\W", "", fields["title"].lower()) for fields in valid}
    real_title = [re.sub(r"\W", "", row["fields"].get("title", "").lower()) in titles for row in invented]
    for wanted, what in ((True, "a trusted title"), (False, "another title")):
        part = [status for status, real in zip(found, real_title, strict=True) if real == wanted]
        show(f"  with {what} ({part.count('unknown')} more are unknown)", part.count("verified"), len(part))
    passed = Counter(
        row["hallucination_type"] for row, status in zip(invented, found, strict=True) if status == "verified"
    )
    print(f"  verified, by kind: {dict(passed)}")

    alterations: dict[str, Callable[[Fields, Fields, random.Random], Fields]] = {
        "author": other_author, "year": other_year, "title word": other_word,
    }  # fmt: skip
    for what, alter in alterations.items():
        altered = [alter(fields, chance.choice(valid), chance) for fields in valid]
        found = statuses(altered, valid)
        show(
            f"Valid entries with one {what} altered: caught", caught(found), len(found), "target: 95% or more"
        )
        # A style may leave the altered author out.
        lines = (typed_list(entries).split("\n") for entries in (valid, altered))
        verdicts = zip(statuses(typed_list(altered), valid), *lines, strict=True)
        found = [status for status, before, after in verdicts if before != after]
        show("  typed", caught(found), len(found))
    print(
        "The valid entries stand in for the services, so these are not comparable with published live scores."
    )


def reference_lists() -> None:
    scores = separated()
    for name, (right, total) in scores.items():
        if right < total:
            show(f"  {name}", right, total)
    right, total = map(sum, zip(*scores.values(), strict=True))
    show(f"References of {len(scores)} PDFs: separated correctly", right, total, "target: 90% or more")


def requests() -> None:
    from pytest import MonkeyPatch

    from tests.support.services import World, samples

    works = samples.many(100)
    entries = [
        {
            "title": work.title,
            "author": " and ".join(map(str, work.authors)),
            "year": str(work.year),
            "doi": work.doi,
        }
        for work in works
    ]
    for source in ("crossref", "openalex"):
        with (
            tempfile.TemporaryDirectory() as name,
            MonkeyPatch.context() as patch,
            World().installed(patch) as world,
        ):
            patch.setenv("LITLOOP_HOME", name)
            world.add(*works, to=[source])
            path = Path(name, "cited.bib")
            path.write_text(bibliography(entries), encoding="utf-8")
            with Project(name) as project:
                verified = asyncio.run(audit(project, path)).statuses["verified"]
            print(
                f"100 DOIs that only a stand-in for {source} knows: {verified} verified, "
                f"{len(world.requests)} requests  target: 5 or fewer"
            )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for measure in (duplicates, hallmark, reference_lists, requests):
        measure()
        print()
