"""The PRISMA-style flow: how many records were found, and what became of each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath

from pydantic import BaseModel

from litloop.project.ledger import Ledger
from litloop.project.ledger.screening import Decision
from litloop.project.ledger.searches import Search
from litloop.project.ledger.works.repeats import Repeats
from litloop.report.wording import Wording

_FINDING = ("search", "cited_by", "references")
_MOST_LISTED = 8


class Flow(BaseModel):
    searched: dict[str, int] = {}
    """Records fetched by the logged searches and traces, by source."""
    supplied: dict[str, int] = {}
    """Records of the works that came another way, by file or service."""
    cut: int = 0
    """Fetched but not listed: ranked below a search's count, or sent by two sources for one query."""
    duplicates: int = 0
    works: int = 0
    unscreened: int = 0
    excluded: dict[str, int] = {}
    """By reason, the commonest first."""
    included: int = 0
    by_user: int = 0
    overridden: int = 0
    """Of the user's decisions, those that reverse the model's."""
    cited: int = 0
    cited_in_full: int = 0
    cited_outside: list[str] = []
    """Cited, although screening did not include them."""

    @property
    def identified(self) -> int:
        return sum(self.searched.values()) + sum(self.supplied.values())

    @property
    def screened(self) -> int:
        return self.included + sum(self.excluded.values())


@dataclass(frozen=True)
class Box:
    label: str
    count: int
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Stage:
    """What is left at one step, and what leaves before the next."""

    box: Box
    leaving: Sequence[Box] = field(default_factory=list)


def found_keys(ledger: Ledger, searches: Sequence[Search]) -> list[str]:
    """What the searches and traces listed, repeats included, under present citekeys."""
    return _present(ledger, (key for s in searches if s.kind in _FINDING for key in s.citekeys))


def count_flow(
    ledger: Ledger, subject: str, searches: Sequence[Search], cited: Iterable[str], others: Iterable[str] = ()
) -> Flow:
    """`subject` names the screening. `others` are works to account for even if no search found them."""
    listed, searched = found_keys(ledger, searches), _fetched(searches)
    decisions = ledger.screening.of(subject)
    cited_keys = set(_present(ledger, cited))
    unsought = {*others, *cited_keys, *(decision.citekey for decision in decisions)} - set(listed)
    supplied = Counter(_origins(ledger, sorted(unsought)))
    works = len(set(listed)) + len(unsought)
    included = {decision.citekey for decision in decisions if decision.include}
    counted = cited_keys & included if decisions else cited_keys
    return Flow(
        searched=dict(searched),
        supplied=dict(supplied),
        cut=searched.total() - len(listed),
        duplicates=len(listed) + supplied.total() - works,
        works=works,
        unscreened=works - len(decisions),
        excluded=_reasons(decisions),
        included=len(included),
        by_user=sum(decision.by == "user" for decision in decisions),
        overridden=_overridden(ledger, subject),
        cited=len(counted),
        cited_in_full=sum(map(ledger.texts.has_full_text, counted)),
        cited_outside=sorted(cited_keys - counted),
    )


def _overridden(ledger: Ledger, subject: str) -> int:
    yours, models = ledger.screening.by(subject, "user"), ledger.screening.by(subject, "model")
    return sum(key in models and models[key].include != decision.include for key, decision in yours.items())


def stages(say: Wording, flow: Flow, *, with_citing: bool = True) -> list[Stage]:
    """Each stage's count, less those that leave it, is the next stage's count."""
    steps = list(_stages(say, flow, with_citing))
    return [Stage(step.box, [box for box in step.leaving if box.count]) for step in steps]


def _stages(say: Wording, flow: Flow, with_citing: bool) -> Iterator[Stage]:
    sources = [f"{name}: {count:,}" for name, count in flow.searched.items()]
    label = "{name}, outside the logged searches" if flow.searched else "{name}"
    sources += _listed(say, {say(label, name=name): n for name, n in flow.supplied.items()}, "others")
    yield Stage(
        Box(say("Records identified"), flow.identified, sources),
        [
            Box(say("Ranked too low, or sent twice for one query"), flow.cut),
            Box(say("Duplicates removed"), flow.duplicates),
        ],
    )
    last = Box(say("Distinct works"), flow.works)
    if flow.screened or not with_citing:
        yield Stage(last, [Box(say("Not screened"), flow.unscreened)])
        reasons = _listed(say, flow.excluded, "other reasons")
        excluded = Box(say("Excluded"), flow.screened - flow.included, reasons)
        yield Stage(Box(say("Screened"), flow.screened, _yours(say, flow)), [excluded])
        last = Box(say("Included"), flow.included)
    yield Stage(last, [Box(say("Not cited"), last.count - flow.cited)] * with_citing)
    if with_citing:
        read = {say("full text"): flow.cited_in_full, say("no full text"): flow.cited - flow.cited_in_full}
        yield Stage(Box(say("Cited"), flow.cited, [f"{name}: {n:,}" for name, n in read.items() if n]))


def _yours(say: Wording, flow: Flow) -> list[str]:
    counts = {"decided by a person": flow.by_user, "of these, against the model": flow.overridden}
    return [f"{say(name)}: {count:,}" for name, count in counts.items() if count]


def _listed(say: Wording, counts: dict[str, int], others: str) -> list[str]:
    ranked = Counter(counts).most_common()
    lines = [f"{name or say('no reason given')}: {n:,}" for name, n in ranked[:_MOST_LISTED]]
    rest = sum(count for _, count in ranked[_MOST_LISTED:])
    return lines + [f"{say(others)}: {rest:,}"] * bool(rest)


def _present(ledger: Ledger, keys: Iterable[str]) -> list[str]:
    return [work.citekey for work in map(ledger.works.get, keys) if work]


def _fetched(searches: Sequence[Search]) -> Counter[str]:
    fetched: Counter[str] = Counter()
    for search in searches:
        if search.kind in _FINDING:
            fetched.update({name: outcome.fetched for name, outcome in search.sources.items()})
    return +fetched


def _origins(ledger: Ledger, keys: Sequence[str]) -> Iterator[str]:
    """One name for each record that the user's exports held. Completing a record does not find it again."""
    copies = cache(lambda name: (ledger.documents.get(Repeats, name) or Repeats()).copies)
    for records in map(ledger.works.records, keys):
        for record in [each for each in records if each.origin.kind == "import"] or records[:1]:
            name = record.origin.name
            yield from [PurePath(name).name] * copies(name).get(record.fingerprint, 1)


def _reasons(decisions: Sequence[Decision]) -> dict[str, int]:
    spelled: dict[str, str] = {}
    reasons = (decision.reason.strip(" .。") for decision in decisions if not decision.include)
    return dict(Counter(spelled.setdefault(reason.casefold(), reason) for reason in reasons).most_common())
