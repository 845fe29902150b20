"""The flow of records, the timeline and the citation map."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from litloop.report.edition import Edition
from litloop.report.flow import Box, Flow, stages
from litloop.report.html.tags import Content, Html, tag
from litloop.report.wording import Wording
from litloop.works.record import Work

_ROW, _SPINE, _WIDTH, _LONGEST_LABEL = 30, 130, 380, 30
_BASES = {
    "trace": "from a logged trace",
    "doi": "its DOI is in the reference list",
    "title": "its title is in the reference list",
}


def flow_chart(say: Wording, flow: Flow) -> Iterator[Html]:
    steps = (
        tag("li", "", _box("stage", step.box), tag("div", "leaving", (_box("", box) for box in step.leaving)))
        for step in stages(say, flow)
    )
    yield tag("ol", "flow", steps)
    if flow.cited_outside:
        keys = ", ".join(flow.cited_outside)
        yield tag("p", "caveat", say("Cited, but not included by screening: {keys}.", keys=keys))


def _box(kind: str, box: Box) -> Html:
    details = tag("ul", "", (tag("li", "", line) for line in box.details)) if box.details else None
    return tag("div", f"box {kind}", tag("b", "", f"{box.count:,}"), " ", tag("span", "", box.label), details)


def timeline(edition: Edition) -> Html:
    numbers = {work.citekey: number for number, work in enumerate(edition.references, 1)}

    def entry(work: Work) -> Html:
        name = tag("a", "", work.byline or work.citekey, href=f"#r{numbers[work.citekey]}")
        retracted = tag("span", "badge fault", edition.say("Retracted")) if work.retracted else None
        return tag("li", "", retracted, name, " ", work.title)

    years = (
        tag("li", "", tag("b", "", str(year or edition.say("undated"))), tag("ul", "", map(entry, works)))
        for year, works in groupby(_by_year(edition.references), lambda work: work.year)
    )
    return tag("ol", "timeline", years)


def citation_map(edition: Edition) -> Iterator[Content]:
    say = edition.say
    names = {work.citekey: _name(edition, work) for work in _by_year(edition.references)}
    links = [link for link in edition.links if link.citing in names and link.cited in names]
    if not links:
        yield tag(
            "p",
            "aside",
            say("No citation among these works is known, which does not show that there is none."),
        )
        return
    rows = {key: index * _ROW + _ROW // 2 for index, key in enumerate(names)}
    reach = max(abs(rows[link.citing] - rows[link.cited]) for link in links)
    head = tag("marker", "", tag("path", "", d="M0 0L7 3L0 6z"), id="head", orient="auto", **_HEAD)
    yield tag(
        "svg",
        "map",
        head,
        (_arc(rows[link.citing], rows[link.cited], reach) for link in links),
        (_node(names[key], y, sum(link.cited == key for link in links)) for key, y in rows.items()),
        viewBox=f"0 0 {_WIDTH} {len(rows) * _ROW}",
        role="img",
        aria_label=say("Citation map"),
    )
    yield tag(
        "p", "aside", say("An arrow leads from a work to one that it cites. Only known citations are drawn.")
    )
    lines = (
        tag("li", "", f"{names[link.citing]} → {names[link.cited]} ({say(_BASES[link.basis])})")
        for link in links
    )
    yield tag("details", "", tag("summary", "", say("How each is known")), tag("ul", "", lines))


_HEAD = {"markerWidth": 7, "markerHeight": 6, "refX": 6, "refY": 3, "markerUnits": "userSpaceOnUse"}


def _arc(start: int, end: int, reach: int) -> Html:
    x = _SPINE - 10
    bend = round(x - 30 - 110 * abs(start - end) / max(reach, 4 * _ROW))
    return tag(
        "path", "arc", d=f"M{x} {start}C{bend} {start} {bend} {end} {x} {end}", marker_end="url(#head)"
    )


def _node(name: str, y: int, cited: int) -> Html:
    dot = tag("circle", "", cx=_SPINE, cy=y, r=min(3.5 + cited, 8))
    return tag("g", "", dot, tag("text", "", name, x=_SPINE + 16, y=y + 4))


def _name(edition: Edition, work: Work) -> str:
    who = work.byline or work.citekey
    short = who if len(who) <= _LONGEST_LABEL else f"{who[: _LONGEST_LABEL - 1]}…"
    return f"{short} {edition.year_of(work)}".strip()


def _by_year(works: Sequence[Work]) -> list[Work]:
    return sorted(works, key=lambda work: (work.year is None, work.year or 0))
