"""Do the best passages bear the sentence out? The one question that code leaves to a judge."""

from collections.abc import Sequence

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Evidence, Sentence
from litloop.evidence.judge import Verdict
from litloop.evidence.quotes.nearby import likeness

_RESTS_ON = 0.6


def gather_evidence(sentence: Sentence, claim: str, works: Sequence[Cited]) -> None:
    """Quotations first, then recorded quotes that fit, then the sentences with its numbers, then passages."""
    fitting = [pair for work in works for pair in work.closest(claim, 3 if len(works) == 1 else 2)]
    closest = [item for _, item in sorted(fitting, key=lambda pair: -pair[0])]
    leading = next((n for n, item in enumerate(closest) if item.role != "recorded"), len(closest))
    quoted = [item for item in sentence.evidence if item.role == "quote"]
    numbered = {item.text for item in sentence.evidence}
    # Of several recorded quotes, the one that holds the sentence's numbers is the one it rests on.
    recorded = sorted(
        closest[:leading], key=lambda item: not any(_overlap(item.text, text) for text in numbered)
    )
    distinct: dict[tuple[str, str], Evidence] = {}
    for item in (*quoted, *recorded, *sentence.evidence, *closest):
        distinct.setdefault((item.citekey, item.text), item)
    sentence.evidence = list(distinct.values())
    for work in works:
        if work.source.replaced and any(
            likeness(claim, quote.text) >= _RESTS_ON for quote in work.lost_quotes
        ):
            message = (
                f"It rests on a quote from a file of {work.key} that has since been replaced. Check it again."
            )
            sentence.flag("text_replaced", message, fault=False)


def _overlap(a: str, b: str) -> bool:
    return a in b or b in a


def shown_to_the_judge(sentence: Sentence) -> tuple[str, ...]:
    """In context, so that a quotation cannot be cut to say what its sentence does not."""
    return tuple(f"{item.before}{item.text}{item.after}" for item in sentence.evidence)


def apply_verdict(sentence: Sentence, verdict: Verdict, *, by_model: bool) -> None:
    sentence.support = verdict.support
    if verdict.passage is not None and 0 <= verdict.passage < len(sentence.evidence) and not sentence.quote:
        sentence.evidence.insert(0, sentence.evidence.pop(verdict.passage))
    reason = f" {verdict.reason}".rstrip()
    if verdict.support == "contradicted":
        sentence.flag("contradicted", f"The source says otherwise.{reason}", fault=True)
    elif verdict.support == "unsupported":
        advice = " Keep to what the source says, or quote the passage that shows it." if by_model else ""
        sentence.flag("unsupported", f"The best passages do not bear this out.{reason}{advice}", fault=False)
    elif verdict.support == "unknown":
        sentence.flag("unknown", f"The judge could not decide.{reason}", fault=False)
