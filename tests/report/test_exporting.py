"""`export` to the formats that need no other program."""

import json
import re
import shutil

import pytest

from litloop.library.formats import read_records
from tests.support import panda_milk
from tests.support.reports import MARKUP, ODD, chinese_report, edit, odd_report, rows


@pytest.fixture
def library(cli):
    cli("add", panda_milk.LIBRARY, "--offline")


def keys(path):
    return [entry.work.citekey for entry in read_records(path).entries]


def evidence(cli, root, report):
    assert cli("export", report, "--out", "e.csv").code == 0
    return {row["sentence"].partition(" [@")[0]: row for row in rows(root / "e.csv")}


@pytest.mark.parametrize("format", ["bib", "ris", "csl", "csv"])
def test_the_library_comes_back_as_it_went(cli, library, tmp_path, format):
    (path,) = cli("export", "--to", format, "--out", tmp_path, "--json").json["files"]
    cli("add", path, "--root", tmp_path / "other", "--offline")
    assert cli("list", "--json", "--root", tmp_path / "other").json == cli("list", "--json").json


def test_the_filters_of_list_apply(cli, library, root):
    cli("export", "library", "--year", 2016, "--text", "lipids", "--out", "some.ris")
    assert keys(root / "some.ris") == ["zhang2016lipids"]


def test_a_bibliography_is_converted_without_a_project(cli, root):
    (root / "a.bib").write_text(
        "@book{k, title = {One}}\n@book{broken, title = {\n"
        "@book{k, title = {Two}}\n@book{k-2, title = {Three}}\n"
    )
    outcome = cli("export", "a.bib", "--out", "a.json")
    assert (outcome.code, "a.bib, line 2" in outcome.err) == (1, True)
    assert keys(root / "a.json") == ["k", "k-3", "k-2"]
    assert sorted(path.name for path in root.iterdir()) == ["a.bib", "a.json"]


def test_a_report_gives_its_references_its_evidence_and_its_log(cli, pandas, root):
    cli("export", "panda", "--out", "cited.bib")
    cli("export", "panda", "--out", "cited.csv", "--table", "references")
    assert keys(root / "cited.bib") == keys(root / "cited.csv") == keys(pandas.with_name("references.bib"))
    row = evidence(cli, root, "panda")[panda_milk.UNBORNE]
    assert (row["support"], row["extent"], row["doi"]) == (
        "unsupported",
        "abstract",
        "10.1371/journal.pone.0143417",
    )
    log = [
        (r["database"], r["query"], r["hits"], r["fetched"], r["against"])
        for r in rows(root / "e-searches.csv")
    ]
    assert log[1:] == [
        ("library", "milk formula for cubs", "5", "5", ""),
        ("library", "panda milk phases early lactation", "5", "5", "c1"),
    ]


def test_no_cell_is_a_formula_and_an_outage_is_not_zero_hits(cli, root):
    cli("export", odd_report(root), "--out", "e.csv")
    table, log = rows(root / "e.csv"), rows(root / "e-searches.csv")
    assert (table[0]["title"], log[0]["query"]) == (f"'{ODD.title}", f"'+{MARKUP}")
    assert [cell for row in table + log for cell in row.values() if cell.startswith(tuple("=+-@"))] == []
    assert (log[1]["status"], log[1]["hits"]) == ("unreachable", "")


@pytest.mark.parametrize("where", ["in place", "a copy", "elsewhere"])
def test_an_edited_sentence_loses_its_verdict(cli, pandas, root, tmp_path, monkeypatch, where):
    report = pandas if where == "in place" else root / "my report.md"
    if where == "elsewhere":
        report = shutil.copytree(pandas.parent, root := tmp_path / "elsewhere") / "report.md"
        monkeypatch.chdir(root)
    text = pandas.read_text(encoding="utf-8")
    report.write_text(text + "\n## My view\n\nCubs vary [@zhang2016lipids].\n", "utf-8-sig", newline="\r\n")
    edit(report, "Panda milk takes about 30 days", "Panda milk takes about 90 days")
    edit(report, panda_milk.UNBORNE, "Mothers grow apart")
    edit(report, "The milk takes about", "The milk never takes about")
    edit(report, "Two formulas were designed for\n", "Two formulas\nwere designed for ")
    found = evidence(cli, root, report)
    changed = {text[:20]: row["support"] for text, row in found.items() if row["edited"] == "yes"}
    assert changed == dict.fromkeys(
        ["Panda milk takes abo", "Mothers grow apart", "The milk never takes", "Cubs vary"], "unknown"
    )
    assert {row["support"] for row in found.values() if row["edited"] == "no"} == {"supported"}
    assert "number" in next(row["faults"] for text, row in found.items() if "90 days" in text)
    cli("export", report, "--out", "r.html")
    page = re.sub(r"<(style|script)>.*?</\1>", "", (root / "r.html").read_text(encoding="utf-8"), flags=re.S)
    assert "c1 (edited since the check)" in page
    assert "Sentences changed or added since: 5." in page
    assert not re.search("Complete|[Uu]nsupported|verified|Wild mothers", page)


def test_an_untouched_report_gives_the_page_that_it_came_with(cli, pandas, root):
    cli("export", pandas, "--out", "r.html")
    assert (root / "r.html").read_bytes() == pandas.with_name("report.html").read_bytes()


def test_a_report_without_its_record_shows_no_verdict(cli, pandas, root):
    pandas.with_name("evidence.json").unlink()
    assert {row["support"] for row in evidence(cli, root, pandas).values()} == {"unknown"}
    cli("export", pandas, "--out", "r.html")
    page = (root / "r.html").read_text(encoding="utf-8")
    assert ("evidence.json was not found" in page, "Complete" in page, "c1 (verified" in page) == (
        True,
        False,
        False,
    )


def test_a_key_that_names_nothing_is_reported(cli, library, root):
    (root / "paper.md").write_text("Milk changes [@zhang2016lipids; @nobody2020].")
    outcome = cli("export", "paper.md", "--out", "paper.bib")
    assert (outcome.code, "nobody2020" in outcome.err) == (1, True)
    assert keys(root / "paper.bib") == ["zhang2016lipids"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("r1 --to html --out research/runs/r1/report.md", "input"),
        ("r1 --to csl --out research/runs/r1/evidence.json", "input"),
        ("paper.md --to html --out ./paper.md", "input"),
        ("paper.md --to html --out link.html", "input"),
        ("paper.md --out own.bib", "input"),
        ("own.bib --out own.bib", "input"),
        ("--out knowledge/literature/references.bib", "state"),
        ("--to csv --out research/ledger.sqlite", "state"),
        ("paper.md --to html --out research/runs/r1/report.md", "state"),
        ("--out a.xyz", "--to html|docx"),
        ("--author nobody --out a.bib", "No work matches"),
        ("r1 --year 2020 --out a.bib", "library only"),
        ("r1 --out a.html --csl own.bib", "--csl"),
        ("r1 --out a.html --table searches", "--to csv"),
        ("paper.md --out a.csv --table searches", "search log"),
        ("nothing --out a.html", "no file, run or survey"),
        ("empty.md --out a.html", "no text"),
        ("paper.docx --out a.html", "Give Markdown"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(cli, root, arguments, cause):
    def files():
        return {path: path.read_bytes() for path in root.rglob("*.*") if "sqlite-" not in path.name}

    chinese_report(root)
    (root / "own.bib").write_text("@book{k, title = {One}}")
    (root / "paper.md").write_text("---\nbibliography: own.bib\n---\nSo [@k].")
    (root / "link.html").symlink_to("paper.md")
    (root / "empty.md").touch()
    (root / "paper.docx").touch()
    before = files()
    outcome = cli("export", *arguments.split(), "--json")
    assert (outcome.code, cause in json.loads(outcome.out)["error"]) == (2, True)
    assert files() == before
