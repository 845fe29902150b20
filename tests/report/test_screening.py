"""`screen`, and the flow of records."""

import csv
import gzip
import re
from itertools import pairwise

import pytest

from litloop.report.flow import Flow, stages
from litloop.report.wording import Wording
from tests.support import needs
from tests.support.loops import KEYS, TOPIC, Desk, stock
from tests.support.reports import edit, rows


@pytest.fixture
def survey(cli, root):
    """The model has included nine works and excluded the tenth; the report cites the first five."""
    stock(root)
    desk = Desk(cli, root)
    desk.finish("survey-papers")
    desk.finish("survey-report")
    return desk.folder


def adding_up(flow):
    steps = stages(Wording(chinese=False), Flow(**flow))
    for step, following in pairwise(steps):
        assert step.box.count - sum(box.count for box in step.leaving) == following.box.count
    boxes = [box for step in steps for box in (step.box, *step.leaving)]
    assert min(box.count for box in boxes) >= 0
    return {box.label: box.count for box in boxes}


def drawn(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return {label: int(count) for count, label in re.findall(r"<b>(\d+)</b> <span>(.*?)</span>", page)}


def test_the_users_decision_overrides_the_models(cli, survey, root):
    assert drawn(survey).items() >= {"Screened": 10, "Excluded": 1, "Included": 9, "Cited": 5}.items()
    flow = cli("screen", TOPIC, "--exclude", KEYS[0], "10.5555/GNEISS", "--reason", "<b>lab", "--json").json[
        "flow"
    ]
    assert (flow["excluded"], flow["overridden"]) == ({"<b>lab": 2, "has field data": 1}, 2)
    assert flow["cited_outside"] == [KEYS[0]]
    assert drawn(survey) == adding_up(flow)
    assert "&lt;b&gt;lab: 2" in (survey / "report.html").read_text(encoding="utf-8")

    Desk(cli, root).finish("survey-papers")
    assert cli("screen", TOPIC, "--json").json["flow"]["included"] == 7
    assert "       8  Included" in cli("screen", TOPIC, "--undo", KEYS[0]).out


def test_a_sheet_goes_out_and_comes_back(cli, survey, root):
    cli("screen", TOPIC, "--out", "sheet.csv")
    assert [row["model_decision"] for row in rows(root / "sheet.csv")] == ["include"] * 9 + ["exclude"]
    assert cli("screen", TOPIC, "--file", "sheet.csv", "--json").json["recorded"] == 0
    edit(root / "sheet.csv", f'"{KEYS[9]}","",""', f'"{KEYS[9]}","Include","seminal"')
    assert cli("screen", TOPIC, "--out", "sheet.csv").code == 2
    decisions = cli("screen", TOPIC, "--file", "sheet.csv", "--json").json["decisions"]
    assert decisions[9] == {"citekey": KEYS[9], "include": True, "reason": "seminal", "by": "user"}


def test_a_bad_row_costs_only_itself(cli, root):
    stock(root)
    (root / "mine.csv").write_text(
        "My screening\n\nTitle;DOI;是否纳入;Reason\n"
        'GROWTH OF CRUSTOSE LICHENS ON GRANITE.;;否;"too\nsmall"\n;https://doi.org/10.5555/basalt;Y\n;;;\n'
        "Moss;;yes;\n;10.5555/slate;perhaps;\n;10.5555/tuff;1;\n;10.5555/tuff;0;\n;10.5555/flint;maybe;\n",
        encoding="gb18030",
    )
    assert "--encoding" in cli("screen", "library", "--file", "mine.csv").err
    outcome = cli("screen", "library", "--file", "mine.csv", "--encoding", "gb18030", "--json")
    decided = [(each["citekey"], each["include"], each["reason"]) for each in outcome.json["decisions"]]
    assert (outcome.code, decided) == (1, [(KEYS[0], False, "too small"), (KEYS[1], True, "")])
    assert [re.search(r"line (\d+)", problem)[1] for problem in outcome.json["failed"]] == ["8", "9", "10"]
    assert adding_up(outcome.json["flow"])["Not screened"] == 11


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mosses"], "no run or survey"),
        (["library", "--include", KEYS[0], "nobody"], "nobody"),
        (["library", "--include", KEYS[0], "--exclude", KEYS[0]], "both"),
        (["library", "--file", "headless.csv"], "decision column"),
        (["library", "--file", "unclosed.csv"], "line 3"),
    ],
)
def test_a_refusal_records_nothing(cli, root, arguments, cause):
    stock(root)
    (root / "headless.csv").write_text(f"{KEYS[0]},include\n")
    (root / "unclosed.csv").write_text(f'key,decision\n{KEYS[0]},no\n{KEYS[1]},"yes\n{KEYS[2]},no\n')
    outcome = cli("screen", *arguments)
    assert (outcome.code, cause in outcome.err) == (2, True)
    assert cli("screen", "library", "--json").json["decisions"] == []


def test_an_edited_survey_keeps_citing_by_bare_keys(cli, root):
    stock(root)
    desk = Desk(cli, root)
    desk.open("survey-report")
    desk.work()
    report = desk.folder / "report.md"
    report.write_text(re.sub(r"\[@(\w+)\]", r"\1", report.read_text()))
    assert desk.loop("close").json["missing"] == []
    edit(report, "on basalt grew faster", "on basalt grew slower")
    cli("export", TOPIC, "--out", "e.csv")
    assert [(row["citekey"], row["edited"]) for row in rows(root / "e.csv")] == [
        (key, "yes" if key == KEYS[1] else "no") for key in KEYS[:5]
    ]


def test_the_flow_of_a_real_review_adds_up(cli, root):
    path = root / "search.csv"
    path.write_bytes(gzip.decompress(needs.data("screening/Kitchenham_2010.csv.gz").read_bytes()))
    records = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(keepends=True)))
    added = cli("add", path, "--offline", "--json").json
    outcome = cli("screen", "library", "--file", path, "--json")
    counts = adding_up(outcome.json["flow"])
    assert (outcome.code, counts["Records identified"]) == (0, len(records))
    assert counts["Duplicates removed"] == added["merged"] > 0
    assert counts["Screened"] == len(cli("list", "--json").json)
    assert counts["Included"] == sum(record["label_included"] == "1" for record in records) == 45


def test_the_flow_of_logged_searches_adds_up(cli, root):
    lines = gzip.decompress(needs.data("screening/Bannach-Brown_2019.csv.gz").read_bytes()).splitlines(True)
    (root / "search.csv").write_bytes(b"".join(lines[:300]))
    cli("ask", "Do rats model depression?", "--library", "search.csv", "--no-agent", "--offline")
    queries = '{"queries": ["rats depression", "forced swim test rats", "antidepressant in mice"]}'
    results = cli("tool", "search", queries, "--offline", "--json").json["results"]
    found = [work["citekey"] for result in results for work in result["works"]]
    counts = adding_up(cli("screen", "rats", "--include", found[0], "--json").json["flow"])
    assert (counts["Records identified"], counts["Distinct works"]) == (len(found), len(set(found)))
    assert (counts["Not screened"], counts["Included"]) == (len(set(found)) - 1, 1)
