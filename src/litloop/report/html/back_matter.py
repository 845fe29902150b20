"""The search log and the reference list."""

from litloop.report.edition import Edition
from litloop.report.html.prose import plain_markdown
from litloop.report.html.tags import Html, joined, tag
from litloop.report.inline import reference
from litloop.report.tables import Table
from litloop.works.record import Work


def log(table: Table) -> Html:
    header = tag("tr", "", (tag("th", "", name, scope="col") for name in table.header))
    rows = (
        tag(
            "tr",
            "",
            (tag("td", "", cell, data_label=name) for name, cell in zip(table.header, row, strict=True)),
        )
        for row in table.rows
    )
    note = tag("p", "aside", table.note) if table.note else None
    return joined([tag("table", "log", tag("thead", "", header), tag("tbody", "", rows)), note])


def references(edition: Edition) -> Html:
    read_in_full: dict[str, bool] = {}
    for item in (item for sentence in edition.findings.sentences for item in sentence.evidence):
        read_in_full[item.citekey] = read_in_full.get(item.citekey, False) or item.extent == "full_text"

    def entry(number: int, work: Work) -> Html:
        badges = [tag("span", "badge fault", edition.say("Retracted"))] * work.retracted
        badges += [tag("span", "badge", edition.say("abstract only"))] * (
            read_in_full.get(work.citekey) is False
        )
        text = plain_markdown(reference(work), inline=True)
        if work.year:
            text = Html(text.replace(f"({work.year})", f"({edition.year_of(work)})", 1))
        return tag("li", "", text, " ", tag("code", "key", work.citekey), " ", badges, id=f"r{number}")

    return tag("ol", "references", (entry(number, work) for number, work in enumerate(edition.references, 1)))
