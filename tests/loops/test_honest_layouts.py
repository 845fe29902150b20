"""Honest work closes however it is laid out. The samples are in `layouts/`.

There, `=== name` begins a sample, and `<keys>...</keys>` is repeated with each of the keys as `$it`.
"""

import re
from pathlib import Path
from string import Template

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.language import QUICK
from litloop.workflows.loops.store import Loops
from tests.support.loops import COMPARISON, HONEST, KEYS, LANDSCAPE, NOTE, QUERIES, QUEUE, URLS, finding

REST = NOTE[NOTE.index("## Methods") :]
QUOTE = finding(0)
LISTS = {"urls": URLS, "keys": KEYS, "included": KEYS[:9]}
PLACES = {
    "scope": ("survey-scan", "scope_md"),
    "sources": ("survey-scan", "sources_md"),
    "queries": ("survey-scholar", "queries_md"),
    "candidates": ("survey-scholar", "candidates_md"),
    "landscape": ("survey-map", "landscape_md"),
    "papers": ("survey-papers", "papers_md"),
    "report": ("survey-report", "report_md"),
    "note": ("paper", f"{KEYS[0]}_md"),
    "validation": ("derive", "validation_md"),
    "draft": ("write", "draft_md"),
}


def repeated(block):
    return "".join(
        Template(block[2]).safe_substitute(it=item, n=n + 1, finding=finding(n), year=2001 + n)
        for n, item in enumerate(LISTS[block[1]])
    )


def samples(name):
    content = (Path(__file__).with_name("layouts") / f"{name}.txt").read_text(encoding="utf-8")
    for sample in re.split(r"(?m)^=== ", content)[1:]:
        title, _, text = sample.partition("\n")
        text = re.sub(rf"(?s)<({'|'.join(LISTS)})>\n(.*?)</\1>\n", repeated, text)
        text = Template(text).safe_substitute(comparison=COMPARISON, queue=QUEUE, quote=QUOTE, rest=REST)
        yield pytest.param(*PLACES[name], text, id=f"{name}: {title}")


@pytest.mark.parametrize(("kind", "file", "text"), [sample for name in PLACES for sample in samples(name)])
def test_an_honest_layout_closes(desk, project, kind, file, text):
    desk.open(kind)
    desk.work(**{file: text})
    assert desk.loop("close").json["missing"] == []
    if kind == "survey-papers":
        decided = project.ledger.screening.of("lichen-growth")
        assert {each.citekey: each.include for each in decided} == {key: key != KEYS[9] for key in KEYS[:10]}


@pytest.mark.parametrize("kind", HONEST)
def test_files_as_windows_saves_them_close_too(desk, kind):
    desk.open(kind)
    desk.work()
    for name, text in HONEST[kind].items():
        (desk.folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert desk.loop("close").json["missing"] == []


def test_spaces_that_do_not_break_are_spaces(desk):
    desk.open("survey-papers")
    desk.work(papers_md=HONEST["survey-papers"]["papers.md"].replace(" ", "\xa0"))
    assert desk.loop("close").json["missing"] == []


def test_a_file_in_another_encoding_is_named(desk):
    desk.open("survey-map")
    desk.work()
    (desk.folder / "landscape.md").write_text(LANDSCAPE, encoding="utf-16")
    assert "landscape.md is not UTF-8 text. Save it as UTF-8." in desk.refusal()


def test_a_claim_recorded_with_its_quote_needs_none_in_the_note(desk):
    desk.open("paper")
    statement = "Shade speeds the growth of lichens on granite."
    desk.tool("record_claim", statement=statement, evidence={"citekey": KEYS[0], "quote": QUOTE})
    desk.work(**{f"{KEYS[0]}_md": f"## Core claims\n- {statement}\n{REST}"})
    assert desk.loop("close").json["missing"] == []


def test_no_text_crashes_a_check(desk, project):
    desk.open("paper")
    loop, path = Loops(project).get(desk.id), desk.opened["exit"]["requires"][0]
    pieces = [*'\n|`":：@[] ', "\n\n", "## ", "- ", "  - ", "> ", "\n|---|---|\n", "**", "```", "1、"]
    pieces += ["Core claims", "Queue", "include", "Query", "Citekey", "排除", "【", "】", "[a]: "]
    pieces += [KEYS[0], URLS[0], QUERIES[0], QUOTE]
    counted = ("min-links", "planned-queries", "queries-ran", "min-citekeys", "min-citations", "decisions")
    plain = ("comparison-table", "validation-route", "citations-bib", "reading-queue")

    @given(st.lists(st.sampled_from(pieces), max_size=40))
    def check(parts):
        (desk.root / path).write_text("".join(parts), encoding="utf-8")
        inspection = Inspection(project, loop)
        assert all(list(QUICK[name](inspection, path, "99")) for name in counted)
        assert list(QUICK["paper-note"](inspection))
        assert all(isinstance(lack, str) for name in plain for lack in QUICK[name](inspection, path))

    check()
