"""Do the numbers agree with the cited works?"""

from collections.abc import Sequence

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Sentence
from litloop.evidence.numbers import stand
from litloop.evidence.prose import Statement
from litloop.evidence.rules.quotations import quotations_of


def check_numbers(
    sentence: Sentence, statement: Statement, works: Sequence[Cited], *, by_model: bool
) -> None:
    # A model cannot hide a number in code or maths; a person's formulae are not claims about the source.
    claim = statement.claim if by_model else statement.prose
    for words in quotations_of(statement) if sentence.quote == "found" else ():
        claim = claim.replace(words, "")
    by_key = {work.key: work for work in works}
    for standing in stand(claim, [source for work in works for source in work.sentences]):
        ours, source = claim[standing.quantity.start : standing.quantity.end], standing.source
        if source:
            sentence.evidence.append(by_key[source.citekey].evidence(source, "passage"))
        if standing.verdict == "mismatch" and source:
            said = f"{source.citekey} gives {standing.theirs}, not {ours}: “{' '.join(source.text.split())}”"
            sentence.flag("number_mismatch", said + _advice(by_model), fault=True)
        elif standing.verdict == "unconfirmed":
            seen = "the excerpts of " if any(work.source.excerpts_only for work in works) else ""
            said = f"{ours} was found nowhere in {seen}{' or '.join(by_key)}."
            sentence.flag("number_unconfirmed", said + _advice(by_model), fault=by_model)


def _advice(by_model: bool) -> str:
    return " Use the source's number, or put (computed) after one that you worked out." if by_model else ""
