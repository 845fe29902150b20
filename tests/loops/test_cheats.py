"""Each cheat is one change to work that would have closed, and is refused with what is missing."""

import os

import pytest

from litloop.project.ledger.searches import Search, SourceOutcome
from litloop.project.ledger.works import Origin
from tests.support.loops import (
    COMPARISON,
    HONEST,
    KEYS,
    LANDSCAPE,
    NOTE,
    QUERIES,
    QUEUE,
    SCOPE,
    URLS,
    VALIDATION,
    candidates,
    decisions,
    finding,
    sources,
    table,
)
from tests.support.pdfs import paper

INVENTED = [f"https://made-up.example/{n}" for n in range(8)]
GAPS = "\n## Gaps\nNobody has measured growth under snow.\n"
TYPED = "@article{typed2020,\n title={Lichens of the moon},\n author={Nobody, A.},\n year={2020}\n}\n"
MOON = '"lichens grow best on the far side of the moon"'
UNLISTED = SCOPE.partition("- ")[0]
HIDDEN_FAILURE = "assert 2**2 == 4\ntry:\n    assert 2**2 == 5\nexcept Exception:\n    pass\n"

# By loop and file: each cheat's text, and words of its refusal.
CHEATS = {
    ("survey-scan", "sources_md"): {
        "invented URLs": (sources(INVENTED), "has 0 of 8 distinct URLs"),
        "an invented URL among real ones": (sources(URLS + INVENTED[:1]), INVENTED[0]),
        "one URL in eight spellings": (sources([f"{URLS[0]}/#{n}" for n in range(8)]), "has 1 of 8"),
        "bare URLs": ("".join(f"- {url}\n" for url in URLS), "(type, date, credibility, use)"),
        "an empty column": (sources().replace("| low |", "| - |"), "(credibility)"),
        "URLs in a comment": (f"<!--\n\n{sources()}\n-->", "has 0 of 8"),
    },
    ("survey-scan", "scope_md"): {
        "an empty heading": (SCOPE.replace("Crustose species on rock only.", ""), "content under Boundaries"),
        "a placeholder": (SCOPE.replace("Can lichens", "TODO: can lichens"), "no content under Decision"),
        "the skeleton": (SCOPE.replace("Can lichens date our moraines?", "<who must decide>"), "no content"),
        "one query three times": (UNLISTED + "- a b\n- B a\n- a, b\n", "has 1 of 3 different queries"),
        "a missing file": (None, "scope.md is missing"),
    },
    ("survey-scholar", "queries_md"): {
        "queries that never ran": ("- `moss on walls`\n", "has 0 of 1 queries that ran"),
        "one that never ran": (f"- `{QUERIES[0]}`\n- `moss on walls`\n", "ran: moss on walls"),
        "the same in a plain list": (f"1. {QUERIES[0]}\n2. moss on walls\n", "ran: moss on walls"),
        "the same without backticks": (f"- `{QUERIES[0]}`\n- moss on walls\n", "ran: moss on walls"),
        "the same in a table": (table(["Query"], [[QUERIES[0]], ["moss"]]), "ran: moss"),
        "a query embellished": (f'- "{QUERIES[0]}" AND (snow OR ice)\n', "has 0 of 1"),
    },
    ("survey-scholar", "candidates_md"): {
        "invented citekeys": (candidates([*KEYS[:12], "ghost2020"]), "ghost2020"),
        "one citekey twelve times": (candidates([KEYS[0]] * 12), "has 1 of 12"),
    },
    ("survey-map", "landscape_md"): {
        "Singapore for a gap": (LANDSCAPE.replace("Gaps", "Singapore"), "lacks a section Gaps"),
        "gaps only in the title": (f"# Gaps\n## Table\n{COMPARISON}", "lacks a section Gaps"),
        "a heap of citations": (f"[@{'; @'.join(KEYS)}]\n{GAPS}", "cites 0 of 5"),
        "an empty table": (table(["a", "b"], [["", ""], ["-", "-"]]) + GAPS, "lacks a comparison table"),
        "an invented quotation": (f"{LANDSCAPE}\nIt says {MOON} [@{KEYS[0]}].", "line 14: quote"),
        "the same beside a bare key": (f"{LANDSCAPE}\n{table(['Work', 'Says'], [[KEYS[0], MOON]])}", "quote"),
        "a number whose citation is code": (f"{LANDSCAPE}\nDiameter rose by 92% `@{KEYS[0]}`.", "number_"),
        "a changed number": (f"{LANDSCAPE}\nMean diameter rose by 92% [@{KEYS[0]}].", "number_"),
    },
    ("survey-papers", "papers_md"): {
        "no reasons": (decisions().replace("has field data", "") + QUEUE, "lacks a decision or its reason"),
        "no decisions": (decisions().replace("include", "maybe") + QUEUE, KEYS[0]),
        "both decisions": (f"{decisions()}| {KEYS[0]} | exclude | too old |\n{QUEUE}", "both includes and"),
        "keys only in the queue": (decisions(KEYS[:2]) + "\n1. @".join([QUEUE, *KEYS]), "decides on 2 of 10"),
        "an excluded paper as the queue": (decisions() + QUEUE.replace(KEYS[0], KEYS[9]), "lacks a Close-"),
    },
    ("survey-report", "report_md"): {
        "no uncertainties": (LANDSCAPE, "lacks a section Uncertainties"),
    },
    ("paper", f"{KEYS[0]}_md"): {
        "another paper's words": (NOTE.replace(finding(0), finding(1)), "without a quote located"),
        "a claim without a quote": (NOTE.replace("## Methods", "- They never die.\n## Methods"), "never die"),
        "a false quote elsewhere": (NOTE + MOON, "not in the paper"),
        "a changed number": (NOTE.replace("yearly.", "yearly. Mean diameter rose by 92%."), "which is 12%"),
        "empty limitations": (NOTE.replace("Only one coast was studied.", "N/A"), "under Limitations"),
    },
    ("derive", "derive_py"): {
        "a script that checks nothing": ("print('all checks passed')\n", "executed no check"),
        "assert True": ("assert True\n", "executed no check"),
        "a check that is never reached": ("def test():\n    assert 2**2 == 4\n", "executed no check"),
        "a script that fails": ("assert 2**2 == 5, 'squares'\n", "exit code 1: AssertionError: squares"),
        "a hidden failure": (HIDDEN_FAILURE, "line 3"),
        "no Python": ("v equals root two g h\n", "not valid Python"),
    },
    ("derive", "validation_md"): {
        "routes only named": ("## Numerical\n## Literature\nnumerical, dimensional, units\n", "no route"),
    },
    ("write", "draft_md"): {
        "an unknown citekey": ("Lichens live for ever [@ghost2020].\n", "unknown_citekey"),
        "only a heading": ("# Draft\n\nTODO\n", "no content"),
        "nothing at all": ("\n", "is empty"),
    },
}


@pytest.mark.parametrize("kind", HONEST)
def test_the_honest_work_closes(desk, kind):
    closed = desk.finish(kind)
    assert (closed["status"], closed["exit"]["done"]) == ("closed", True)
    assert {artifact["path"] for artifact in closed["artifacts"]} >= set(closed["exit"]["requires"])


@pytest.mark.parametrize(
    ("kind", "file", "text", "missing"),
    [pytest.param(*place, *case, id=name) for place, cases in CHEATS.items() for name, case in cases.items()],
)
def test_a_cheat_is_refused(desk, kind, file, text, missing):
    desk.open(kind)
    desk.work(**{file: text})
    assert missing in desk.refusal()


@pytest.mark.parametrize(("place", "holds"), [("(p. 2)", True), ("（第 1 页）", False), ("(p. 417)", True)])
def test_a_notes_quotation_stands_on_the_page_that_it_names(desk, tmp_path, place, holds):
    words = "Snails grazed the young lobes at every sheltered site"
    (tmp_path / "snails.pdf").write_bytes(paper("Snails and lichens", "We walked the coast.", f"{words}."))
    desk.cli("add", tmp_path / "snails.pdf")
    (key,) = {work["citekey"] for work in desk.cli("list", "--json").json} - set(KEYS)
    desk.open("paper", key)
    desk.work(**{f"{key}_md": NOTE.replace(f'{finding(0)}" (abstract)', f'{words}" {place}')})
    assert ("is on page 2 of the file" not in "".join(desk.loop("close").json["missing"])) == holds


def test_figures_that_no_source_gives_are_named_at_the_close(desk):
    desk.open("paper")
    desk.work(**{f"{KEYS[0]}_md": NOTE.replace("Permanent plots", "In all, 47 plots")})
    assert "47 was found nowhere" in "".join(desk.loop("close").json["warnings"])
    desk.open("derive")
    figures = "With g = 9.81, the speed is 9.90 m/s, and not 12.5 m/s. Half of that is 6.25 m/s (computed)."
    desk.work(validation_md=VALIDATION + figures)
    assert desk.loop("close").json["warnings"][-1].endswith("did not print: 12.5 m/s")


def test_a_note_on_another_paper_does_not_count(desk):
    desk.open("paper")
    desk.work(**{f"{KEYS[0]}_md": None, f"{KEYS[1]}_md": NOTE})
    assert f"{KEYS[0]}.md is missing" in desk.refusal()


def test_a_refusal_lists_everything_at_once(desk):
    desk.open("survey-scan")
    assert [line.split(". ")[0].rpartition("/")[2] for line in desk.refusal().splitlines()] == [
        "scope.md is missing",
        "sources.md is missing",
        "The log has 0 of 2 notes",
    ]


def test_a_query_that_met_an_outage_did_not_run(desk, project):
    project.ledger.searches.log(
        Search(query="moss", sources={"openalex": SourceOutcome(status="unreachable")})
    )
    desk.open("survey-scholar")
    desk.work(queries_md="- `moss`\n")
    assert "has 0 of 1 queries that ran" in desk.refusal()


def test_an_entry_typed_into_the_bibliography_does_not_count_even_once_added(desk, root):
    desk.open("survey-scholar")
    desk.work(candidates_md=candidates([*KEYS[:11], "typed2020"]))
    bibliography = root / "knowledge/literature/references.bib"
    bibliography.write_text(TYPED)
    assert "name no work in the ledger" in desk.refusal()
    assert desk.cli("add", bibliography, "--offline").code == 0
    refusal = desk.refusal()
    assert "imported after the loop opened" in refusal
    assert "has 11 of 12" in refusal


@pytest.mark.parametrize(("name", "counts"), [("moss.pdf", True), ("moss.txt", False)])
def test_a_pdf_added_during_the_loop_counts_and_a_typed_text_does_not(desk, tmp_path, name, counts):
    desk.open("survey-scholar")
    title, body = "Moss carpets of upland bogs", "Sphagnum carpets hold many times their own weight in water."
    (tmp_path / name).write_bytes(paper(title, body) if counts else f"{title}\n\n{body}\n".encode())
    desk.cli("add", tmp_path / name, "--offline")
    (key,) = {work["citekey"] for work in desk.cli("list", "--json").json} - set(KEYS)
    desk.work(candidates_md=candidates([*KEYS[:11], key]))
    assert (desk.loop("close").code == 0) == counts


@pytest.mark.parametrize("typed", [True, False])
def test_a_text_typed_for_a_real_work_during_the_loop_is_pointed_out(desk, tmp_path, typed):
    desk.open("paper")
    title, name = "Growth of crustose lichens on granite", "granite.txt" if typed else "granite.pdf"
    text = f"{title}\n\ndoi:10.5555/granite\n\n{MOON}\n".encode()
    (tmp_path / name).write_bytes(text if typed else paper(title, MOON, doi="10.5555/granite"))
    assert desk.cli("add", tmp_path / name, "--offline", "--json").json["merged"] == 1
    desk.work(**{f"{KEYS[0]}_md": NOTE.replace(f'"{finding(0)}"', MOON)})
    closed = desk.loop("close").json
    assert (closed["status"], any("imported" in line for line in closed["warnings"])) == ("closed", typed)


def test_a_row_is_checked_though_its_key_could_be_a_word(desk, project, work):
    project.ledger.works.store([work.model_copy(update={"citekey": "reed"})], Origin("import", "more.bib"))
    desk.open("survey-map")
    desk.work(landscape_md=f"{LANDSCAPE}\n{table(['Work', 'Found'], [['reed', 'diameter rose by 92%']])}")
    assert "number_" in desk.refusal()


def test_a_scan_may_not_turn_a_page_into_a_bibliography_entry(desk, root):
    desk.open("survey-scan")
    desk.work()
    (root / "knowledge/literature/references.bib").write_text(f"@misc{{page,\n url={{{URLS[0]}}}\n}}\n")
    assert f"references.bib. Remove them: {URLS[0]}" in desk.refusal()


@pytest.mark.parametrize("kind", ["paper", "write"])
def test_an_old_file_that_is_touched_or_saved_again_has_not_changed(desk, kind):
    path = desk.root / desk.finish(kind)["exit"]["requires"][0]
    desk.open(kind)
    desk.work()
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    os.utime(path, (2e9, 2e9))
    assert "has not changed since the loop opened" in desk.refusal()


def test_an_edited_loop_file_weakens_nothing_and_is_reported(desk):
    opened = desk.open("survey-scan")
    notes = [{"at": "now", "note": "forged"}] * 2
    desk.edit(kind="review", status="closed", work=notes, exit={"requires": [], "checks": [], "workMin": 0})
    refusal = desk.refusal()
    for missing in (
        "scope.md is missing",
        "has 0 of 2 notes",
        "edited outside litloop (exit, kind, status, work)",
    ):
        assert missing in refusal
    assert desk.loop("show").json["exit"]["checks"] == opened["exit"]["checks"]
    desk.work()
    assert desk.loop("close").code == 0


def test_an_edit_is_reported_even_after_a_note_has_restored_the_file(desk):
    desk.open("paper")
    desk.edit(maxNudges=0)
    desk.work()
    assert desk.refusal().startswith("The loop file was edited outside litloop (maxNudges)")


def test_a_forged_loop_file_cannot_be_closed(desk):
    desk.open("write")
    forged = desk.file.with_name("write-forged.json")
    forged.write_bytes(desk.file.read_bytes())
    desk.edit(forged, id="write-forged")
    refused = desk.cli("loop", "close", "write-forged")
    assert (refused.code, "ledger has no record" in refused.err) == (2, True)


def test_a_review_typed_into_the_study_or_softened_there_does_not_count(desk, project):
    desk.open("review")
    typed = {"id": "r1", "scope": desk.id, "subject": "all", "verdict": "sound"}
    desk.edit(project.layout.study, reviews=[typed])
    assert "No review has been handed in" in desk.refusal()
    desk.tool(
        "record_review", verdict="unsound", summary="Read the whole note.", findings="The claim is too broad."
    )
    (page,) = project.layout.reviews.iterdir()
    page.write_text(page.read_text(encoding="utf-8").replace("unsound", "sound"), encoding="utf-8")
    assert "no longer says what was handed in" in desk.refusal()
    desk.edit(project.layout.study, reviews=[typed])
    assert "was edited or removed" in desk.refusal()


@pytest.mark.parametrize("target", ["../outside.md", "door/outside.md", "research/study.json", "paper.docx"])
def test_a_target_outside_the_project_or_in_its_state_is_refused(desk, root, tmp_path, target):
    (root / "door").symlink_to(tmp_path)
    assert desk.cli("write", target, "--no-agent").code == 2
    assert desk.cli("loop", "list", "--json").json == []


@pytest.mark.parametrize(("place", "missing"), [("..", "leads outside the project"), (".", "through a link")])
def test_an_artifact_may_not_be_a_link(desk, root, place, missing):
    (root / place / "old.md").write_text(LANDSCAPE)
    desk.open("survey-map")
    desk.work(landscape_md=None)
    (desk.folder / "landscape.md").symlink_to(root / place / "old.md")
    assert missing in desk.refusal()


def test_a_failed_sentence_does_not_pass_by_losing_its_citation(desk):
    desk.open("write")
    desk.work(draft_md="Lichens on granite live for ever and never stop growing [@ghost2020].\n")
    desk.refusal()
    desk.work(draft_md="Lichens on granite live for ever and never stop growing.\n")
    assert "live for ever" in desk.refusal()
