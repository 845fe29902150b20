"""Quotes that an agent offers as evidence. Only those that code can locate count."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from litloop.evidence.prose.quotations import is_quotation
from litloop.evidence.quotes import locate, nearest
from litloop.project.ledger import Ledger
from litloop.project.study import ClaimEvidence, Stance
from litloop.workflows.events import RefusedError

_LONGEST_QUOTE = 1500


class Cited(BaseModel):
    citekey: str
    quote: str = Field(description="Verbatim; a sentence or two.")


class Offered(Cited):
    stance: Stance = "for"


def locate_all(ledger: Ledger, scope: str, offered: Sequence[Cited]) -> list[ClaimEvidence]:
    """Each quote in the work's own words, with its page. Refuses with all that cannot be located."""
    evidence, problems = [], []
    for item in offered:
        try:
            evidence.append(_locate(ledger, scope, item))
        except RefusedError as error:
            problems.append(str(error))
    if problems:
        raise RefusedError(" ".join(problems))
    return evidence


def _locate(ledger: Ledger, scope: str, offered: Cited) -> ClaimEvidence:
    work = ledger.works.get(offered.citekey.strip("[]@ "))
    if work is None:
        raise RefusedError(f"No work has the key {offered.citekey!r}. Use a citekey that a search returned.")
    key, words = work.citekey, offered.quote
    if not is_quotation(words):
        raise RefusedError(
            f"The quote {words!r} is too short. Give at least 6 words or 12 Chinese characters."
        )
    if len(words) > _LONGEST_QUOTE:
        raise RefusedError(
            f"A quote from {key} is over {_LONGEST_QUOTE} characters. Give the deciding sentence."
        )
    if not (texts := ledger.texts.of(key)):
        raise RefusedError(f"There is no text of {key} to quote. Fetch it, or use another work.")
    if (quote := locate(words, key, texts)) is None:
        near = nearest(words, key, texts)
        hint = f" The nearest passage is: “{near.text}”" if near else " Use `read` and copy its words."
        raise RefusedError(f"The quote “{words[:80]}” is not in {key}.{hint}")
    ledger.quotes.record(quote, scope)
    stance = offered.stance if isinstance(offered, Offered) else "for"
    text = " ".join(quote.text.split())
    return ClaimEvidence(citekey=key, quote=text, page=quote.page, extent=quote.extent, stance=stance)
