"""The whole page."""

import base64
import hashlib
import html
import re
from collections.abc import Iterator
from importlib.resources import files

from litloop import __version__
from litloop.report.edition import Edition
from litloop.report.html import back_matter, figures
from litloop.report.html.article import Article
from litloop.report.html.prose import plain_markdown
from litloop.report.html.tags import Content, Html, section, tag
from litloop.report.inline import escape
from litloop.report.source import CONTROL
from litloop.report.tables import search_log

_OWN_TITLE = re.compile(r"\A\s*<h1>(.*?)</h1>", re.DOTALL)


def render_page(edition: Edition) -> str:
    say, article = edition.say, Article(edition)
    style, script = _asset("page.css"), _asset("page.js")
    title, text = _title_and_text(edition, article)
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="referrer", content="no-referrer"),
        tag("meta", name="generator", content=f"litloop {__version__}"),
        tag("title", "", html.unescape(re.sub(r"<[^>]*>", "", title))),
        tag("style", "", style),
    ]
    parts = list(_back_matter(edition, article))
    contents = [(id, heading) for id, heading, _ in parts if heading]
    main = tag(
        "main",
        "",
        tag("header", "", _header(edition, title)),
        _toolbar(edition, article, contents) if edition.parts.body else None,
        tag("article", "", text),
        (
            section(id, heading, content) if heading else tag("section", "", content, id=id)
            for id, heading, content in parts
        ),
    )
    has_cards = any(id == "evidence" for id, _ in contents)
    body = tag("body", "", main, [_panel(edition), tag("script", "", script)] if has_cards else None)
    page = tag("html", "", tag("head", "", head), body, lang="zh-Hans" if say.chinese else "en")
    return f"<!DOCTYPE html>\n{CONTROL.sub('', page)}\n"


def _asset(name: str) -> Html:
    return Html(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _digest(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def _title_and_text(edition: Edition, article: Article) -> tuple[Html, Html]:
    """A survey's report brings its own title, as the first line of the checked text."""
    text = article.text()
    if not edition.parts.title and (own := _OWN_TITLE.match(text)):
        return Html(own[1]), Html(text[own.end() :])
    title = edition.parts.title or escape(edition.run.question if edition.run else edition.say("Untitled"))
    return plain_markdown(title, inline=True), text


def _header(edition: Edition, title: Html) -> Iterator[Content]:
    say, run = edition.say, edition.run
    facts = [edition.date, run.model, ", ".join(run.sources)] if run else [*edition.byline, edition.date]
    kind = say("Evidence brief" if run.form == "brief" else "Research report") if run else ""
    yield tag("p", "kicker", kind) if kind else None
    yield tag("h1", "", title)
    yield tag("p", "byline", " · ".join(filter(None, facts)))
    if not edition.parts.body and not run:
        return
    findings = edition.findings
    tone = "fault" if findings.faults else "warning" if edition.caveats or findings.warnings else "supported"
    yield tag(
        "div",
        f"standing {tone}",
        tag("p", "", tag("b", "", f"{edition.status} ") if edition.status else None, edition.tally),
        (tag("p", "", line) for line in edition.caveats),
        tag("p", "aside", " ".join(edition.method)) if edition.method else None,
    )


def _toolbar(edition: Edition, article: Article, contents: list[tuple[str, str]]) -> Html:
    say, count = edition.say, article.needing_attention()
    button = tag(
        "button",
        "",
        say("Needs attention"),
        " ",
        tag("b", "", str(count)),
        type="button",
        id="filter",
        aria_pressed="false",
        disabled=None if count else "",
    )
    present = {article.standing(sentence) for sentence in edition.findings.sentences}
    legend = {
        "supported": "✓ " + say("supported"),
        "unjudged": "○ " + say("cited, support unknown"),
        "warning": "! " + say("warning"),
        "fault": "✕ " + say("fault"),
        "edited": "✎ " + say("edited"),
        "own": say("the model's own reasoning"),
    }
    return tag(
        "div",
        "tools",
        tag("nav", "", (tag("a", "", heading, href=f"#{id}") for id, heading in contents)),
        tag(
            "p",
            "legend",
            button,
            (tag("span", f"sample {kind}", text) for kind, text in legend.items() if kind in present),
        ),
    )


def _back_matter(edition: Edition, article: Article) -> Iterator[tuple[str, str, Content]]:
    say, run = edition.say, edition.run
    if not edition.parts.body and not run:
        yield "references", "", back_matter.references(edition)
        return
    if edition.flow and edition.flow.identified:
        yield "flow", say("Flow of records"), figures.flow_chart(say, edition.flow)
    if any(work.year for work in edition.references):
        yield "timeline", say("Timeline"), figures.timeline(edition)
    if len(edition.references) > 1:
        yield "map", say("Citation map"), figures.citation_map(edition)
    if run:
        log = search_log(say, run.searches)
        yield (
            "searches",
            say("Searches"),
            back_matter.log(log) if log.rows else tag("p", "", say("No search was run.")),
        )
    if edition.parts.appendix:
        yield "appendix", "", plain_markdown(edition.parts.appendix)
    if edition.references:
        yield "references", say("References"), back_matter.references(edition)
    if cards := article.cards():
        yield "evidence", say("Evidence"), cards


def _panel(edition: Edition) -> Html:
    say = edition.say
    buttons = {"previous": ("↑", say("Previous")), "next": ("↓", say("Next")), "close": ("✕", say("Close"))}
    controls = (
        tag("button", "", sign, type="button", id=id, aria_label=name) for id, (sign, name) in buttons.items()
    )
    return tag(
        "aside",
        "",
        tag("div", "controls", tag("span", "", say("Evidence")), controls),
        tag(
            "p",
            "hint",
            say("Select a cited sentence to see what its source says. Keys: j and k move, Esc closes."),
        ),
        tag("div", "", id="shown", aria_live="polite"),
        id="panel",
        aria_label=say("Evidence"),
    )
