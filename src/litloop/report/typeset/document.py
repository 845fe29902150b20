"""The whole document, as pandoc's tree."""

from litloop.evidence.marks import label, mark
from litloop.report.edition import Edition
from litloop.report.tables import problems
from litloop.report.typeset import references
from litloop.report.typeset.appendix import appendix
from litloop.report.typeset.nodes import (
    Node,
    attributes,
    cite,
    heading,
    node,
    paragraph,
    strong,
    text_of,
    words,
)
from litloop.report.typeset.prose import Prose
from litloop.report.wording import LANGUAGES

REFERENCE_LIST = node("Div", [attributes("refs"), []])


def document(edition: Edition, prose: Prose, *, with_appendix: bool) -> Node:
    say, parts, run = edition.say, edition.parts, edition.run
    # A person's own manuscript goes out as they wrote it.
    is_report = bool(run or edition.unrecorded)
    body = prose.read(_marked(edition) if is_report else parts.body)
    if parts.title:
        title = prose.read(f"# {parts.title}")[0]["c"][2]
    elif (
        body
        and body[0]["t"] == "Header"
        and [_level(block) for block in body].count(1) == 1 == _level(body[0])
    ):
        title = body.pop(0)["c"][2]
    else:
        title = words(run.question if run else "")
    blocks = [*([_standing(edition)] if is_report else []), *_promoted(body)]
    if edition.references:
        blocks += [heading(say("References"))] * (bool(body) and not _ends_with_the_heading(body))
        blocks.append(REFERENCE_LIST)
    if with_appendix:
        blocks += [*appendix(edition), *(prose.read(parts.appendix) if parts.appendix else [])]
    return {"pandoc-api-version": prose.version, "meta": _metadata(edition, title), "blocks": blocks}


def _marked(edition: Edition) -> str:
    text = mark(edition.parts.body, edition.findings)
    for sentence in (each for each in edition.findings.sentences if each.problems):
        text = text.replace(f"⚠ {label(sentence)}]", f"⚠ {'; '.join(problems(edition.say, sentence))}]")
    return text


def _metadata(edition: Edition, title: list[Node]) -> dict[str, Node]:
    works = edition.bibliography
    cited = {edition.as_cited[key].citekey for key in edition.findings.citekeys if key in edition.works}
    uncited = [cite([{"citationId": work.citekey}]) for work in works if work.citekey not in cited]
    return {
        "title": node("MetaInlines", title),
        "author": node("MetaList", [node("MetaInlines", words(name)) for name in edition.byline]),
        "date": node("MetaInlines", words(edition.date)),
        "link-citations": node("MetaBool", True),
        "references": references.metadata(edition.say, works),
        "nocite": node("MetaInlines", uncited),
    }


def _standing(edition: Edition) -> Node:
    status = [strong(edition.status), node("Space")] * bool(edition.status)
    return node(
        "BlockQuote", [paragraph(*status, " ".join([edition.tally, *edition.caveats, *edition.method]))]
    )


def _level(block: Node) -> int:
    return int(block["c"][0]) if block["t"] == "Header" else 0


def _promoted(blocks: list[Node]) -> list[Node]:
    """The title stands apart, so the highest heading left is of the first level."""
    shift = min(filter(None, map(_level, blocks)), default=1) - 1
    return [node("Header", [_level(b) - shift, *b["c"][1:]]) if _level(b) else b for b in blocks]


def _ends_with_the_heading(blocks: list[Node]) -> bool:
    names = {"bibliography", *(say("References").lower() for say in LANGUAGES)}
    return bool(_level(blocks[-1])) and text_of(blocks[-1]["c"][2]).strip().lower() in names
