"""Small pieces of Markdown. Whatever came from outside stays text in them."""

import re

from litloop.evidence.citations import cite
from litloop.report.wording import Wording
from litloop.works.record import Work
from litloop.works.text import Extent

_MARKUP = re.compile(r"[\\`*_\[\]<>|$@~^]|&(?=#?\w+;)|^[#+=-]|(?<=^\d)[.)](?=\s)")
_DOUBLE_QUOTES = str.maketrans(
    {'"': "'", "“": "‘", "”": "’", "„": "‘", "«": "‘", "»": "’", "「": "‘", "」": "’"}
)


def escape(text: str) -> str:
    """On one line, with nothing that Markdown would act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def quotation(text: str) -> str:
    # Inner marks become single ones, or they would end the quotation.
    return f"“{escape(text.translate(_DOUBLE_QUOTES))}”"


def cited_quotation(text: str, citekey: str, page: int | None) -> str:
    return f"{quotation(text)} [{cite(citekey)}{f', p. {page}' if page else ''}]"


def place(say: Wording, page: int | None, extent: Extent) -> str:
    if extent == "abstract":
        return say("abstract only")
    return say("p. {page}", page=page) if page else say("full text")


def reference(work: Work) -> str:
    """One entry of a reference list, from the record alone."""
    people = [str(person) for person in work.authors or work.editors]
    byline = "; ".join(people[:6]) + (" et al." if len(people) > 6 or (people and work.more_authors) else "")
    volume = f"{work.volume}({work.issue})" if work.volume and work.issue else work.volume
    source = ", ".join(filter(None, [work.venue or work.publisher, volume, work.pages]))
    parts = [f"{byline} ({work.year})" if work.year else byline, work.title, source]
    sentences = [
        escape(part) + ("" if part.endswith((".", "?", "!", "。")) else ".") for part in parts if part
    ]
    link = re.sub(r"[\s<>]", lambda odd: f"%{ord(odd[0]):02X}", work.link)
    return " ".join(sentences) + (f" <{link}>" if link else "")
