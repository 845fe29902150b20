"""Do the numbers agree with the cited works?"""

import re
from collections.abc import Sequence

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Sentence
from litloop.evidence.numbers import Standing, read_quantities, stand
from litloop.evidence.prose import Statement
from litloop.evidence.rules.quotations import quotations_of
from litloop.works.text import Passage

_MOST_NUMBERS = 100
_SECTION_NUMBER = re.compile(r"^\d{1,2}(?:\.\d{1,2})* (?![a-z%])")
_OF_WORKS = re.compile(
    r" (?:of (?:its |the )?\d+ )?(?:\w+ )?"
    r"(?:studies|papers|works|sources|articles|reviews|abstracts|searches|queries|hits|claims|statements)\b"
    r"|\s?(?:篇|项研究|次检索)"
)


def figures_of(text: str) -> list[str]:
    """As written, those that need a source. A writer needs none to count the papers at hand."""
    return [
        q.written_in(text)
        for q in read_quantities(text)
        if not (q.incidental or q.computed or _OF_WORKS.match(text, q.end))
    ]


def check_numbers(
    sentence: Sentence, statement: Statement, works: Sequence[Cited], *, by_model: bool
) -> None:
    claim = _own_words(sentence, statement, by_model)
    if len(read_quantities(claim)) > _MOST_NUMBERS:
        message = f"A sentence with over {_MOST_NUMBERS} numbers is not checked. Split it."
        sentence.flag("number_unconfirmed", message, fault=by_model)
        return
    by_key = {work.key: work for work in works}
    for standing in stand(claim, [source for work in works for source in work.sentences]):
        quantity, source = standing.quantity, standing.source
        if quantity.value == len(works) > 1 and _OF_WORKS.match(claim, quantity.end):
            continue  # It counts the works that the sentence cites.
        if source and standing.verdict != "unconfirmed":
            sentence.evidence.append(by_key[source.citekey].evidence(source, "passage"))
        if standing.verdict != "confirmed":
            message = f"{quantity.written_in(claim)} {_complaint(standing, works)}"
            if by_model:
                message += " Use the source's number, or put (computed) after one that you worked out."
            fault = by_model or standing.verdict == "mismatch"
            sentence.flag(f"number_{standing.verdict}", message, fault=fault)


def _own_words(sentence: Sentence, statement: Statement, by_model: bool) -> str:
    """The claim, less what was found word for word. What the writer put into a quotation stays."""
    # A model cannot hide a number in code or maths; a person's formulae are not claims about the source.
    claim = statement.claim if by_model else statement.prose
    quoted = " ".join(item.text for item in sentence.evidence if item.role == "quote")
    for words in quotations_of(statement) if sentence.quote == "found" else ():
        inserted = [inside for inside in re.findall(r"\[([^\]]*)\]", words) if inside not in quoted]
        claim = claim.replace(words, " ".join(f"[{inside}]" for inside in inserted))
    return _SECTION_NUMBER.sub("", claim) if statement.kind == "heading" else claim


def _complaint(standing: Standing, works: Sequence[Cited]) -> str:
    if source := standing.source:
        if standing.verdict != "mismatch":
            return f"stands in {source.citekey} only for something else: “{_words(source)[:300]}”"
        complaint = f"is not what {source.citekey} gives, which is {standing.theirs}: “{_words(source)}”"
        if other := standing.elsewhere:
            complaint += f" If you mean “{_words(other)[:300]}”, say that in a sentence of its own."
        return complaint
    extents = {text.extent for work in works for text in work.source.texts}
    seen = "" if "full_text" in extents else "the abstract of " if extents else "the record of "
    if any(work.source.excerpts_only for work in works):
        seen = "the excerpts of "
    return f"was found nowhere in {seen}{' or '.join(work.key for work in works)}."


def _words(passage: Passage) -> str:
    return " ".join(passage.text.split())
