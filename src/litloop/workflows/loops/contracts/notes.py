"""The note of a `paper` loop: on the paper asked for, and with each core claim in the paper's own words."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from litloop.evidence.prose.pandoc import find_citations
from litloop.evidence.prose.quotations import is_quotation, quoted_spans
from litloop.evidence.prose.statements import without_attribution
from litloop.evidence.quotes import locate
from litloop.library.lookups import in_ledger
from litloop.workflows.loops.contracts.citekeys import keys_in, unvouched
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.outline import Entry, Outline
from litloop.workflows.loops.contracts.structure import changed
from litloop.workflows.loops.contracts.vocabulary import (
    ABOUT_THE_NOTE,
    CLAIMS,
    CORE_CLAIMS,
    LIMITATIONS,
    METHODS,
    SUPPORT,
    TRANSLATION,
    Term,
    few,
    weight,
)
from litloop.workflows.loops.places import note_path
from litloop.workflows.queries import gist
from litloop.works.record import Work
from litloop.works.titles import Likeness, compare_titles

_PAGE = re.compile(r"[(（\[]\s*(?:pp?\.|page|第|abstract|摘要)[^()（）\[\]]*[)）\]]\W*$", re.IGNORECASE)
_SAME_STATEMENT = 90


def paper_note(inspection: Inspection) -> Iterator[str]:
    loop, root = inspection.loop, inspection.project.layout.root
    if not (note := the_note(inspection)):
        yield (
            f"The ledger has no work that is “{loop.arg}”. Call lookup with exactly that. "
            "If nothing is found, close as failed: the user can add the PDF and name it by its citekey."
        )
        return
    path, work = note
    if not (root / path).exists():
        yield f"{path} is missing. The note must be on the paper asked for; one on another does not count."
        return
    outline = inspection.outline(path)
    inspection.digests = {path: inspection.digests[path]}
    yield from changed(inspection, path)
    keys = [key for entry in outline.all for key in keys_in(inspection, entry)]
    yield from unvouched(inspection, path, [work.citekey, *keys])
    for term in (CLAIMS, METHODS, LIMITATIONS):
        yield from outline.lack_of(term, path)
    yield from _unquoted_claims(inspection, path, work)
    yield from _false_quotations(inspection, path, work)
    extent = "full text" if inspection.project.ledger.texts.has_full_text(work.citekey) else "abstract"
    inspection.checked.append(f"Each core claim has a quotation from the {extent}. Meaning was not checked.")


def the_note(inspection: Inspection) -> tuple[str, Work] | None:
    """The one that was written, or else the one that should be."""
    notes, root = notes_asked_for(inspection), inspection.project.layout.root
    written = (note for note in notes if (root / note[0]).is_file() and inspection.has_changed(note[0]))
    return next(written, notes[0]) if notes else None


def notes_asked_for(inspection: Inspection) -> list[tuple[str, Work]]:
    """Each path that the note may have, with the work that it would then be on."""
    works = _asked_for(inspection)
    return [
        (note_path(inspection.loop, key), work) for work in works for key in (work.citekey, *work.aliases)
    ]


def _asked_for(inspection: Inspection) -> list[Work]:
    """More than one only where a title fits several, as it does a preprint and its published version."""
    loop, works = inspection.loop, inspection.project.ledger.works
    if known := (loop.citekey and works.get(loop.citekey)) or in_ledger(inspection.project, loop.arg):
        return [known]
    looked_up = [
        key for s in inspection.searches if s.kind == "lookup" and s.query == loop.arg for key in s.citekeys
    ]
    found = map(
        works.require, dict.fromkeys(key for search in inspection.searches for key in search.citekeys)
    )
    return [
        w for w in found if w.citekey in looked_up or compare_titles(w.title, loop.arg) >= Likeness.SHORTENED
    ]


def _unquoted_claims(inspection: Inspection, path: str, work: Work) -> Iterator[str]:
    outline = inspection.outline(path)
    claims = _claims(outline.section(_claims_heading(outline)))
    if claims and not inspection.project.ledger.texts.of(work.citekey):
        yield f"No text of {work.citekey} is stored, so no claim can be quoted. Fetch it, or add its PDF."
        return
    recorded = [
        claim.statement
        for claim in inspection.project.study().claims_of(inspection.loop.id)
        if any(item.citekey == work.citekey and item.stance == "for" for item in claim.evidence)
    ]
    unquoted = [
        f"“{' '.join(claim[0].text.split())[:60]}”"
        for claim in claims
        if not any(_is_in(inspection, words, work) for entry in claim for words in _quotations(entry))
        and not any(fuzz.ratio(statement, claim[0].value) >= _SAME_STATEMENT for statement in recorded)
    ]
    if unquoted or (not claims and outline.has_section(CLAIMS)):
        yield (
            f"{path} has core claims without a quote located in {work.citekey}. "
            "Give each a verbatim quotation "
            f"of at least 6 words or 12 Chinese characters, in quotation marks: {few(unquoted)}"
        )


def _false_quotations(inspection: Inspection, path: str, work: Work) -> Iterator[str]:
    outline = inspection.outline(path)
    false = [
        f"“{words}”"
        for term in (CLAIMS, METHODS, LIMITATIONS)
        for outer in outline.section(term)
        for entry in outer.flattened()
        if not TRANSLATION.is_in(entry.label)
        for words in _quotations(entry, marked=term is not CLAIMS)
        if gist(words) != gist(work.title)
        and not any(
            source and _is_in(inspection, words, source)
            for source in (work, *map(inspection.work, keys_in(inspection, outer)))
        )
    ]
    if false:
        yield f"{path} has quotations that are not in the paper. Copy them verbatim: {few(false)}"


def _claims_heading(outline: Outline) -> Term:
    """Beside `Core claims`, a section such as `What this means for our claims` is the reader's own."""
    return CORE_CLAIMS if outline.has_section(CORE_CLAIMS) else CLAIMS


def _claims(entries: list[Entry]) -> list[list[Entry]]:
    """Each claim with what belongs to it: nested items, block quotes, and lines such as `Quote:`."""
    claims: list[list[Entry]] = []
    for entry in entries:
        if entry.kind == "heading" and SUPPORT.is_in(entry.text) and claims:
            continue
        if claims and _belongs_to(claims[-1], entry):
            claims[-1] += entry.flattened()
        elif weight(entry.whole):
            claims.append(list(entry.flattened()))
    is_list = any(claim[0].kind != "paragraph" for claim in claims)
    return [claim for claim in claims if len(claim) > 1 or not _is_remark(claim[0], beside_a_list=is_list)]


def _is_remark(entry: Entry, *, beside_a_list: bool) -> bool:
    """A line that leads in to the claims, or says how they were taken down."""
    is_aside = (
        beside_a_list and entry.kind == "paragraph" and not entry.label and ABOUT_THE_NOTE.is_in(entry.text)
    )
    return is_aside or entry.text.endswith((":", "："))


def _belongs_to(claim: list[Entry], entry: Entry) -> bool:
    if entry.kind == "quote" or (SUPPORT.is_in(entry.label) and not CLAIMS.is_in(entry.label)):
        return True
    if entry.kind in ("heading", "row") or any(map(_quotations, claim)):
        return entry.kind == "paragraph" and claim[0].kind == "heading"
    if entry.kind == "paragraph" and claim[0].kind == "item" and _quotations(entry):
        return True
    return claim[-1].kind == "heading" or entry.text.lstrip("*_").startswith(('"', "“", "「"))


def _quotations(entry: Entry, *, marked: bool = False) -> list[str]:
    """Words in quotation marks or, unless only `marked` ones are wanted, a block quote that has none."""
    text = " ".join(entry.text.split())
    spans = [text[start + 1 : end - 1] for start, end in quoted_spans(text)[0]]
    if quotations := list(filter(is_quotation, spans)):
        return quotations
    if marked or entry.kind != "quote":
        return []
    for citation in reversed(list(find_citations(text, lambda key: False))):
        text = text[: citation.start] + text[citation.end :]
    return list(filter(is_quotation, [without_attribution(_PAGE.sub("", text)).strip("*_ ")]))


def _is_in(inspection: Inspection, words: str, work: Work) -> bool:
    quote = locate(words, work.citekey, inspection.project.ledger.texts.of(work.citekey))
    inspection.quotes += [quote] if quote else []
    return quote is not None
