"""Do the best passages bear the sentence out? The one question that code leaves to a judge."""

from collections.abc import Sequence
from itertools import takewhile

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Evidence, Sentence
from litloop.evidence.judge import Verdict
from litloop.evidence.prose import Statement
from litloop.evidence.quotes.nearby import likeness
from litloop.library.passages import term_counts
from litloop.library.terms import keywords
from litloop.works.script import mostly_cjk

_RESTS_ON = 0.6


def gather_evidence(sentence: Sentence, statement: Statement, works: Sequence[Cited]) -> None:
    """Quotations first. Then what holds most of its numbers, and among equals a recorded quote that fits."""
    claim, each = statement.claim, 3 if len(works) == 1 else 2
    fitting = [pair for work in works for pair in work.closest(claim, statement.cites, each)]
    closest = [item for _, item in sorted(fitting, key=lambda pair: -pair[0])]
    quoted = [item for item in sentence.evidence if item.role == "quote"]
    numbered = [item for item in sentence.evidence if item.role != "quote"]
    recorded = takewhile(lambda item: item.role == "recorded", closest)
    ranked = sorted((*recorded, *numbered, *closest), key=lambda item: -_anchors(item, claim, numbered))
    distinct: dict[tuple[str, str], Evidence] = {}
    for item in (*quoted, *ranked):
        item.guessed = not (item.role == "quote" or _anchors(item, claim, numbered) or _shared(item, claim))
        distinct.setdefault((item.citekey, item.text), item)
    sentence.evidence = list(distinct.values())
    for work in works:
        lost = work.lost_quotes if work.source.replaced else ()
        if any(likeness(claim, quote.text) >= _RESTS_ON for quote in lost):
            message = f"It rests on a quote from a file of {work.key} that has been replaced. Check it again."
            sentence.flag("text_replaced", message, fault=False)


def _anchors(item: Evidence, claim: str, numbered: Sequence[Evidence]) -> int:
    """How many of the claim's numbers it holds and, across languages, how many of its untranslated words."""
    numbers = sum(other.text in item.text or item.text in other.text for other in numbered)
    return numbers + (_shared(item, claim) if mostly_cjk(claim) != mostly_cjk(item.text) else 0)


def _shared(item: Evidence, claim: str) -> int:
    return sum(term in term_counts(item.text) for term in keywords(claim) if not term.isdigit())


def shown_to_the_judge(sentence: Sentence) -> tuple[str, ...]:
    """In context, so that a quotation cannot be cut to say what its sentence does not."""
    return tuple(f"{item.before}{item.text}{item.after}" for item in sentence.evidence)


def apply_verdict(sentence: Sentence, verdict: Verdict, *, by_model: bool) -> None:
    sentence.support = verdict.support
    if verdict.passage is not None and 0 <= verdict.passage < len(sentence.evidence) and not sentence.quote:
        sentence.evidence.insert(0, sentence.evidence.pop(verdict.passage))
        sentence.evidence[0].guessed &= verdict.support == "unsupported"
    reason = f" {verdict.reason}".rstrip()
    if verdict.support == "contradicted":
        sentence.flag("contradicted", f"The source says otherwise.{reason}", fault=True)
    elif verdict.support == "unsupported":
        advice = " Keep to what the source says, or quote the passage that shows it." if by_model else ""
        sentence.flag("unsupported", f"The best passages do not bear this out.{reason}{advice}", fault=False)
    elif verdict.support == "unknown":
        sentence.flag("unknown", f"The judge could not decide.{reason}", fault=False)
