"""The evidence table, the search log and the flow of records, for paper."""

from collections.abc import Iterator
from itertools import groupby

from litloop.evidence.marks import label
from litloop.report.edition import Edition
from litloop.report.flow import Box, Flow, stages
from litloop.report.source import plain_words
from litloop.report.tables import Support, search_log, supports, verdict, where
from litloop.report.typeset.nodes import Node, heading, node, paragraph, strong, table, words
from litloop.report.wording import Wording


def appendix(edition: Edition) -> Iterator[Node]:
    say, run = edition.say, edition.run
    if rows := [_row(edition, list(group)) for _, group in groupby(supports(edition), lambda s: s.number)]:
        yield heading(say("Evidence"))
        yield table([say("Sentence"), say("What the source says")], rows)
    if run:
        log = search_log(say, run.searches)
        yield heading(say("Searches"))
        cells = [[[paragraph(cell)] for cell in row] for row in log.rows]
        yield table(log.header, cells, numeric=(3, 4)) if cells else paragraph(say("No search was run."))
    if edition.flow and edition.flow.identified:
        yield heading(say("Flow of records"))
        yield table([say("Step"), say("Count")], list(_flow(say, edition.flow)), numeric=(1,))


def _row(edition: Edition, group: list[Support]) -> list[list[Node]]:
    say, sentence = edition.say, group[0].sentence
    said = plain_words(sentence.text, edition.works)
    results = [*label(sentence).split("; "), *verdict(say, sentence).split(", ")]
    results += [say("edited")] * (sentence.start in edition.edited)
    result = node("Emph", words(", ".join(dict.fromkeys(filter(None, results)))))
    sources = [_source(edition, support, said) for support in group if support.key]
    notes = [paragraph(problem.message) for problem in sentence.problems]
    return [
        [paragraph(strong(f"{group[0].number}."), f" {said}"), paragraph(result)],
        [*sources, *notes] or [paragraph("–")],
    ]


def _source(edition: Edition, support: Support, said: str) -> Node:
    name = edition.name_of(support.work) if support.work else support.key
    place, item = where(edition.say, support.evidence), support.evidence
    if not item:
        return paragraph(strong(name), f" ({place})")
    text = edition.say("as quoted") if item.role == "quote" and item.text in said else f"“{item.text}”"
    return paragraph(strong(name), f" ({place}): {text}")


def _flow(say: Wording, flow: Flow) -> Iterator[list[list[Node]]]:
    def details(box: Box) -> str:
        return f" ({'; '.join(box.details)})" if box.details else ""

    for stage in stages(say, flow):
        box = stage.box
        yield [[paragraph(strong(box.label), details(box))], [paragraph(strong(f"{box.count:,}"))]]
        for box in stage.leaving:
            yield [[paragraph(box.label, details(box))], [paragraph(f"–{box.count:,}")]]
