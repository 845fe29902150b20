"""Why a quotation was not found, where there is more to say than that its words differ."""

from collections.abc import Sequence

from litloop.evidence.quotes.locating import find, locate
from litloop.works.text import Text


def why_absent(quote: str, texts: Sequence[Text], replaced: Sequence[Text]) -> str:
    if locate(quote, "", replaced):
        return "It stood in a file that has since been replaced."
    if not texts:
        return "There is no text of the work to look in. Add or fetch it."
    if place := next(find(quote, "", texts, negated=True), None):
        return (
            "Its ellipsis joins pieces of different sentences."
            if place.spliced
            else "The words are there, but the quotation cuts off their negation."
        )
    if all(text.extent == "abstract" for text in texts):
        return "Only the abstract could be searched."
    return ""
