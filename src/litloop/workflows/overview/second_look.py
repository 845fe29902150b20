"""A model's few words on the status page. Code holds them to their length."""

import logging
import re

from litloop.errors import LitloopError
from litloop.workflows.budget import Account, Meter
from litloop.workflows.models import without_thinking
from litloop.workflows.prompts import prompt
from litloop.workflows.workbench import Workbench
from litloop.works.script import CJK

logger = logging.getLogger(__name__)

LINES, WORDS, CJK_CHARACTERS = 5, 60, 120

_SCOPE = "status"
_LONGEST_PAGE = 12_000
_PIECE = re.compile(rf"([{CJK}\u3000-\u303f\uff00-\uffef])|[^\s{CJK}\u3000-\u303f\uff00-\uffef]{{1,40}}")


async def second_look(bench: Workbench, page: str) -> str:
    """Nothing when there is no model, or it fails: the page stands without it."""
    if bench.models is None:
        return ""
    ledger = bench.project.ledger
    ledger.documents.delete(Account, _SCOPE)
    system = prompt("loops/second-look", lines=LINES, words=WORDS, characters=CJK_CHARACTERS)
    try:
        reply = await bench.models.complete(Meter(ledger, _SCOPE))(system, page[:_LONGEST_PAGE])
    except LitloopError as error:
        logger.warning("There is no second look: %s", error)
        return ""
    return shortened(without_thinking(reply))


def shortened(text: str) -> str:
    text = "\n".join([line.strip() for line in text.splitlines() if line.strip()][:LINES])
    room, end = CJK_CHARACTERS, 0
    for piece in _PIECE.finditer(text):
        room -= 1 if piece[1] else CJK_CHARACTERS // WORDS
        if room < 0:
            return text[:end] + "…"
        end = piece.end()
    return text
