"""The evidence table, the search log and the flow of records, for paper."""

from collections.abc import Iterator

from litloop.report.edition import Edition
from litloop.report.flow import Box, Flow, stages
from litloop.report.source import plain_words
from litloop.report.tables import Entry, Support, entries, listed_place, listed_verdicts, search_log, where
from litloop.report.typeset.nodes import Node, cite, heading, line, node, paragraph, strong, table, words
from litloop.report.wording import Wording


def appendix(edition: Edition) -> Iterator[Node]:
    say, run = edition.say, edition.run
    yield node("RawBlock", ["latex", "\\clearpage"])
    yield node("RawBlock", ["openxml", '<w:p><w:r><w:br w:type="page" /></w:r></w:p>'])
    yield heading(say("Appendix"))
    if rows := [_row(edition, entry) for entry in entries(edition)]:
        yield heading(say("Evidence"), 2)
        yield table([say("Sentence"), say("Quotation, or the closest passage")], rows)
    if run:
        log = search_log(say, run.searches)
        yield heading(say("Searches"), 2)
        cells = [[[line(cell)] for cell in row] for row in log.rows]
        yield table(log.header, cells, numeric=(3, 4)) if cells else paragraph(say("No search was run."))
        yield from [paragraph(log.note)] * bool(log.note)
    if edition.flow and edition.flow.identified:
        yield heading(say("Flow of records"), 2)
        yield table([say("Step"), say("Count")], list(_flow(say, edition.flow)), numeric=(1,))


def _row(edition: Edition, entry: Entry) -> list[list[Node]]:
    said = plain_words(entry.sentence.text, edition.works)
    verdict = listed_verdicts(edition, entry.sentence)
    result = [node("Space"), node("Emph", words(f"({verdict})"))] * bool(verdict)
    sources = [_source(edition, support, said) for support in entry.supports]
    notes = [paragraph(node("Emph", words(problem.message))) for problem in entry.sentence.problems]
    return [[line(strong(f"{entry.number}."), f" {said}", *result)], [*sources, *notes]]


def _source(edition: Edition, support: Support, said: str) -> Node:
    say, item = edition.say, support.evidence
    source = cite([{"citationId": edition.as_cited[support.key].citekey}]) if support.work else support.key
    if not item:
        return paragraph(source, f": {where(say, item)}")
    text = f"“{item.text}”"
    if item.role == "quote" and item.text.rstrip(".。") in said:
        text = say("as quoted")
    elif support.first_under:
        text = say("the same passage as under {number}", number=support.first_under)
    return paragraph(source, f", {listed_place(say, item)}: {text}")


def _flow(say: Wording, flow: Flow) -> Iterator[list[list[Node]]]:
    def details(box: Box) -> str:
        return f" ({'; '.join(box.details)})" if box.details else ""

    for stage in stages(say, flow):
        box = stage.box
        yield [[line(strong(box.label), details(box))], [line(strong(f"{box.count:,}"))]]
        for box in stage.leaving:
            yield [[line(box.label, details(box))], [line(f"–{box.count:,}")]]
