"""The claims at a glance, the search log and the reference list."""

from collections.abc import Iterator

from litloop.project.study import Claim, ClaimEvidence
from litloop.report.edition import Edition
from litloop.report.html.prose import plain_markdown
from litloop.report.html.tags import Content, Html, tag
from litloop.report.inline import place, reference
from litloop.report.tables import Table
from litloop.works.record import Work


def claim(edition: Edition, claim: Claim) -> Html:
    say = edition.say
    missing = ", ".join(map(say, claim.missing))
    standing = say("unverified: it lacks {missing}", missing=missing) if missing else say("verified")
    return tag(
        "div",
        "claim",
        tag(
            "p",
            "labels",
            tag("b", "", claim.id),
            tag("span", "badge warning" if missing else "badge supported", standing),
            tag("span", "badge", say("confidence {level}", level=say(claim.confidence))),
        ),
        tag("p", "", claim.statement),
        tag("div", "sides", (tag("div", side, _side(edition, claim, side)) for side in ("for", "against"))),
    )


def _side(edition: Edition, claim: Claim, stance: str) -> Iterator[Content]:
    say = edition.say
    quotes = [_quote(edition, item) for item in claim.evidence if item.stance == stance]
    yield tag("h3", "", say(stance.title()))
    yield quotes or tag("p", "aside", say("None was recorded."))
    if stance == "against" and claim.challenges:
        yield tag("p", "aside", f"{say('Searched')}: {'; '.join(claim.challenges)}")


def _quote(edition: Edition, item: ClaimEvidence) -> Html:
    work = edition.works.get(item.citekey)
    credit = edition.name_of(work) if work else item.citekey
    source = tag("cite", "", f"{credit}, {place(edition.say, item.page, item.extent)}")
    return tag("blockquote", "", f"“{item.quote}”", source)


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
    return tag("table", "log", tag("thead", "", header), tag("tbody", "", rows))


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
