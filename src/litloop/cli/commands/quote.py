from typing import Annotated

from cyclopts import Parameter

from litloop.cli.common import Common
from litloop.errors import InputError
from litloop.evidence.quotes import locate, nearest, why_absent
from litloop.evidence.quotes.skeleton import letters
from litloop.works.text import Passage

_LONGEST = 20_000


def command(
    citekey: str, text: Annotated[str, Parameter(allow_leading_hyphen=True)], /, *, common: Common = Common()
) -> int:
    """Find a quotation in a work, with its page. Exits with 1 if it is not there.

    Args:
        citekey: The work's key or an alias.
        text: The words, as you would quote them. An ellipsis or square brackets may stand for what you omit.
    """
    if not letters(text):
        raise InputError("The quotation has no words. Give them in quotation marks after the citekey.")
    if len(text) > _LONGEST:
        raise InputError(f"The quotation is over {_LONGEST:,} characters. Look for it in parts.")
    with common.project() as project:
        key = project.ledger.works.require(citekey.removeprefix("@")).citekey
        texts, replaced = project.ledger.texts.of(key), project.ledger.texts.replaced(key)
    quote = locate(text, key, texts)
    near = None if quote else nearest(text, key, texts)
    reason = "" if quote else why_absent(text, texts, replaced)
    lines = [f"Found in {_shown(quote)}" if quote else f"Not found in {key}. {reason}".strip()]
    lines += [f"The nearest passage is in {_shown(near)}"] if near else []
    result = {
        "citekey": key,
        "found": bool(quote),
        "page": quote and quote.page,
        "text": quote and quote.text,
        "extent": quote and quote.extent,
        "nearest": near and near.text,
        "nearest_page": near and near.page,
        "reason": reason or None,
    }
    common.show(result, "\n".join(lines))
    return int(not quote)


def _shown(passage: Passage) -> str:
    place = f", page {passage.page}" if passage.page else ", abstract" * (passage.extent == "abstract")
    return f"{passage.citekey}{place}:\n  “{passage.text}”"
