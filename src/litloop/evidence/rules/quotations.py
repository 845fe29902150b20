"""Does each quotation stand in a cited work, on the page that is given?"""

import re
from collections.abc import Sequence

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Sentence
from litloop.evidence.prose import Statement
from litloop.evidence.prose.quotations import is_quotation
from litloop.evidence.prose.statements import without_attribution
from litloop.evidence.quotes import Located, find, nearest, why_absent
from litloop.evidence.quotes.nearby import likeness
from litloop.evidence.quotes.omissions import NEGATION
from litloop.evidence.quotes.skeleton import letters

_AN_EDIT_OF = 0.8
"""From this likeness on, a quotation is an altered form of a passage rather than some other one."""


def quotations_of(statement: Statement) -> tuple[str, ...]:
    """What it offers as a source's own words. A block quote needs no marks."""
    if statement.quotations or not statement.displayed:
        return statement.quotations
    return tuple(filter(is_quotation, [without_attribution(statement.claim)]))


def check_quotations(
    sentence: Sentence, statement: Statement, works: Sequence[Cited], *, by_model: bool
) -> None:
    for words in quotations_of(statement):
        if any(letters(words) in letters(work.source.work.title) for work in works):
            continue
        lead_in = re.split("[,;，；]", statement.claim.partition(words)[0])[-1]
        negated = bool(NEGATION.search(lead_in))
        places = [(w, place) for w in works for place in find(words, w.key, w.source.texts, negated=negated)]
        if not places:
            _flag_missing(sentence, words, works, by_model)
            continue
        sentence.quote = sentence.quote or "found"
        work, place = min(places, key=lambda pair: (pair[1].spliced, not _on_cited_page(statement, *pair)))
        sentence.evidence.append(work.evidence(place.quote, "quote"))
        if place.spliced:
            message = (
                f"The ellipsis joins pieces of different sentences. The source says: “{place.quote.text}”"
            )
            sentence.flag("quote_spliced", message, fault=by_model)
        if not _on_cited_page(statement, work, place):
            # A person may cite the journal's own page numbers.
            sentence.flag(
                "wrong_page", f"The quotation is on page {place.quote.page} of the file.", fault=by_model
            )


def _on_cited_page(statement: Statement, work: Cited, place: Located) -> bool:
    cited = work.pages_named(statement.cites)
    if not (cited and place.quote.page and place.last_page):
        return True
    return any(page in pages for pages in cited for page in range(place.quote.page, place.last_page + 1))


def _flag_missing(sentence: Sentence, words: str, works: Sequence[Cited], by_model: bool) -> None:
    near = max(
        ((work, passage) for work in works if (passage := nearest(words, work.key, work.source.texts))),
        key=lambda pair: likeness(words, pair[1].text),
        default=None,
    )
    is_edit = near and likeness(words, near[1].text) >= _AN_EDIT_OF
    unseen = [work for work in works if work.source.excerpts_only or not work.source.texts]
    if unseen and not is_edit and not any(work.source.replaced for work in works):
        keys = ", ".join(work.key for work in unseen)
        message = f"There is no text of {keys} to look for this quotation in. Add or fetch it."
        # A model cannot have copied from a text that nobody holds.
        invented = by_model and not any(work.source.excerpts_only for work in works)
        sentence.flag("quote_unchecked", message, fault=invented)
        return
    sentence.quote = "missing"
    message = f"“{words[:200]}” is not in {' or '.join(work.key for work in works)}."
    texts = [text for work in works for text in work.source.texts]
    replaced = [text for work in works for text in work.source.replaced]
    message += f" {why_absent(words, texts, replaced)}".rstrip()
    if near:
        message += f" The nearest passage is: “{near[1].text}”"
        sentence.evidence.append(near[0].evidence(near[1], "passage"))
    advice = " Copy the source's words exactly, or paraphrase without quotation marks." if by_model else ""
    sentence.flag("quote_missing", message + advice, fault=True)
