"""Each command carried out by our runner. The scripted model knows only what the tools tell it."""

import json
import re

import pytest

from litloop.project.files import file_digest
from tests.support import needs
from tests.support.loops import table
from tests.support.model_server import Fail, call
from tests.support.services import World

TOPIC = "how studies gather evidence"
QUERIES = ["results of the study", "method data analysis", "汉语学习者文本纠错"]
ENDING = "\n## Gaps\nNo study here compares its method with another field's.\n"
PENDULUM = """\
import pint
import sympy
from uncertainties import ufloat, umath

t, g, length = sympy.symbols("t g length", positive=True)
angle = sympy.cos(sympy.sqrt(g / length) * t)
assert sympy.simplify(angle.diff(t, 2) + g / length * angle) == 0
units = pint.UnitRegistry()
assert ((units.m / (units.m / units.s**2)) ** 0.5).dimensionality == units.s.dimensionality
period = 2 * 3.141592653589793 * umath.sqrt(ufloat(1, 0.01) / 9.81)
assert abs(period.s / period.n - 0.005) < 1e-9
print("period", period)
"""


@pytest.fixture
def carry_out(cli, model):
    """Run a command whose agent is `script(prompt)`, and expect its loop to close."""

    def run(script, *line):
        server = model(lambda: script(server.bodies("agent")[0]["messages"][1]["content"]))
        outcome = cli(*line, "--json")
        assert (outcome.code, outcome.json["loop"]["status"]) == (0, "closed"), outcome.err
        outcome.server = server
        return outcome

    return run


def hand_in(prompt, **files):
    """Write each file where the prompt says, keep the log, and close."""
    for name, content in files.items():
        path = re.search(rf"`(\S+/{name}\.(?:md|py))`", prompt)[1]
        assert (yield call("write_file", path=path, content=content))["written"] == path
    for step in range(3):
        yield call("loop_note", note=f"Finished step {step + 1}.")
    refusal = yield call("loop_close")
    raise AssertionError(refusal)


def earlier(prompt, name):
    folder = re.search(r"knowledge/surveys/[^/]+", prompt)[0]
    return (yield call("read_file", path=f"{folder}/{name}"))["text"]


def quotation(key, query):
    """Twelve plain words in a row, or a Chinese clause, from the passages that `read` gives."""
    passages = (yield call("read", citekey=key, query=query))["passages"]
    text = " | ".join(passage["text"] for passage in passages)
    return re.search(r"(?<= )(?:[a-z]+ ){11}[a-z]+(?= )|[\u4e00-\u9fff]{14,}", text)[0]


def comparison(keys):
    rows = []
    for key in keys:
        words = yield from quotation(key, "results of the method")
        rows.append([f"[@{key}]", f"“{words}”"])
    return "## Comparison\n" + table(["Work", "In its words"], rows)


def scan(prompt):
    assert "skill" in (yield call("load_skill", name="domain-survey"))
    pages = (yield call("web_search", query=TOPIC))["results"]
    rows = [[page["title"], page["url"], "guide", "n.d.", "low", "vocabulary"] for page in pages]
    scope = "## Decision question\nWhich design should we borrow?\n## Boundaries\nOnly the papers at hand.\n"
    yield from hand_in(
        prompt,
        scope=scope + "## Queries\n" + "".join(f"- `{query}`\n" for query in QUERIES),
        sources=table(["Title", "URL", "Type", "Date", "Credibility", "Use"], rows),
    )


def scholar(prompt):
    queries = re.findall("`(.+)`", (yield from earlier(prompt, "scope.md")))
    results = (yield call("search", queries=queries, count=20))["results"]
    works = {w["citekey"]: w["title"] for result in results for w in result["works"] if "title" in w}
    yield from hand_in(
        prompt,
        queries=table(["Query", "Works"], [[f"`{r['query']}`", str(len(r["works"]))] for r in results]),
        candidates=table(["Citekey", "Title"], [[f"@{key}", title] for key, title in works.items()]),
    )


def landscape(prompt):
    keys = re.findall(r"@(\w+)", (yield from earlier(prompt, "candidates.md")))
    yield from hand_in(prompt, landscape=(yield from comparison(keys[:5])) + ENDING)


def screen(prompt):
    keys = re.findall(r"@(\w+)", (yield from earlier(prompt, "candidates.md")))
    rows = [[f"@{key}", "include", "it describes its design"] for key in keys[:7]]
    rows += [[f"@{key}", "exclude", "its design does not carry over"] for key in keys[7:]]
    queue = f"\n## Close-reading queue\n1. @{keys[0]}\n"
    yield from hand_in(prompt, papers=table(["Citekey", "Decision", "Reason"], rows) + queue)


def report(prompt):
    keys = re.findall(r"@(\w+) \| include", (yield from earlier(prompt, "papers.md")))
    doubts = "## Uncertainties\nThe papers were those at hand, so they are no fair sample.\n"
    yield from hand_in(prompt, report=(yield from comparison(keys)) + ENDING + doubts)


def test_a_whole_survey_over_real_papers(cli, carry_out, root, project, monkeypatch):
    cli("add", needs.data("pdfs"), "--offline")
    with World().installed(monkeypatch) as world:
        pages = [
            {"title": f"Guide {n}", "url": f"https://guides.example/{n}", "content": ""} for n in range(8)
        ]
        world["searxng"].reply({"results": pages})
        loops = [carry_out(scan, "survey-scan", TOPIC).json["loop"]]
    for script in (scholar, landscape, screen, report):
        last = carry_out(script, "survey", "--next", "--source", "library")
        loops.append(last.json["loop"])

    survey = cli("survey", TOPIC, "--json").json
    assert [stage["status"] for stage in survey["stages"].values()] == ["done"] * 5
    assert [stage["loopId"] for stage in survey["stages"].values()] == [loop["id"] for loop in loops]
    artifacts = [artifact for loop in loops for artifact in loop["artifacts"]]
    assert len(artifacts) == 7
    assert all(file_digest(root / artifact["path"]) == artifact["sha256"] for artifact in artifacts)
    decisions = project.ledger.screening.of(survey["slug"])
    assert (len(decisions), sum(decision.include for decision in decisions)) == (12, 7)
    assert last.server.bodies("judge")
    checked = cli("check", artifacts[-1]["path"], "--offline", "--json").json
    assert [sentence["quote"] for sentence in checked["sentences"] if sentence["citekeys"]] == ["found"] * 7


def test_a_chinese_note_on_a_chinese_paper(cli, carry_out, root):
    def close_reading(prompt):
        key = re.search(r"Citekey: (\S+)", prompt)[1]
        words = yield from quotation(key, "评测 赛道")
        note = f"## 核心主张\n- 评测设有多个赛道：“{words}”\n## 方法要点\n按赛道公开数据并统一评分。\n"
        yield from hand_in(prompt, **{key: note + "## 局限\n只覆盖了一届评测。\n"})

    title, pdf = (
        "CLTC 2022：汉语学习者文本纠错技术评测及研究综述",
        needs.data("pdfs/zh_cltc2022_overview.pdf"),
    )
    loop = carry_out(close_reading, "paper", title, "--library", pdf).json["loop"]
    assert "汉语学习者" in loop["id"]
    note = root / loop["artifacts"][0]["path"]
    assert f"{{{note.stem}," in (root / "knowledge/literature/references.bib").read_text(encoding="utf-8")


def test_a_paper_that_is_looked_up_by_its_doi(carry_out, root, work, monkeypatch):
    def close_reading(prompt):
        key = (yield call("lookup", reference="10.5555/reed"))["works"][0]["citekey"]
        claim = f'- They grow slowly: "{(yield call("read", citekey=key))["text"]}"'
        note = (
            f"## Core claims\n{claim}\n## Methods\nThalli were measured.\n## Limitations\nOne rock face only."
        )
        yield from hand_in(prompt.replace("CITEKEY", key), **{key: note})

    with World().installed(monkeypatch) as world:
        world.add(work.model_copy(update={"doi": "10.5555/reed"}))
        carry_out(close_reading, "paper", "10.5555/reed")
    assert "10.5555/reed" in (root / "knowledge/literature/references.bib").read_text(encoding="utf-8")


def test_a_derivation_with_sympy_pint_and_uncertainties(carry_out, root):
    validation = "## 量纲分析\n长度除以加速度再开方，单位是秒。\n## 不确定度\n周期的相对误差是摆长的一半。\n"

    def derivation(prompt):
        path = re.search(r"`(\S+/derive\.py)`", prompt)[1]
        yield call("write_file", path=path, content="period = 2**0.5\nassert period > 2, 'too short'\n")
        assert "too short" in (yield call("run_derivation"))["problem"]
        yield from hand_in(prompt, derive=PENDULUM, validation=validation)

    loop = carry_out(derivation, "derive", "单摆周期 T = 2π√(l/g)", "--allow-code", "--offline").json["loop"]
    (output,) = (
        artifact["path"] for artifact in loop["artifacts"] if artifact["path"].endswith("output.txt")
    )
    assert (root / output).read_text(encoding="utf-8").strip() == "period 2.006+/-0.010"


def test_a_text_is_written_repaired_and_then_reviewed_in_a_fresh_context(desk, carry_out, root):
    def writing(prompt):
        key = (yield call("search", queries=["lichens on basalt"]))["results"][0]["works"][0]["citekey"]
        text = f"Mean diameter rose by 92% over five years [@{key}].\n"
        yield call("write_file", path="outputs/section-2.md", content=text)
        assert "number_mismatch" in (yield call("loop_close"))["missing"][0]
        yield call("edit_file", path="outputs/section-2.md", old="92%", new="12%")
        yield from hand_in(prompt)

    def reviewing(prompt):
        text = (yield call("read_file", path=re.search(r"- (\S+) has not been reviewed", prompt)[1]))["text"]
        assert "no tool" in (yield call("write_file", path="outputs/section-2.md", content=""))["error"]
        assert "No review" in (yield call("loop_close"))["missing"][0]
        finding = f"It names no species: {text}"
        yield call(
            "record_review", verdict="revise", summary="Held it against its source.", findings=[finding]
        )
        yield from hand_in(prompt)

    carry_out(writing, "write", "§2", "--offline")
    assert "basalt2002" in (root / "knowledge/literature/references.bib").read_text(encoding="utf-8")
    reviewed = carry_out(reviewing, "review", "--offline")
    assert "Mean diameter" not in json.dumps(reviewed.server.bodies("agent")[0])
    (review,) = desk.cli("status", "--json").json["study"]["reviews"]
    assert "It names no species: Mean diameter rose by 12%" in (root / review["path"]).read_text("utf-8")
    assert "Nothing is marked as unverified" in desk.cli("review", "--dry-run").out


@pytest.mark.parametrize("name", [[], ["write-draft"]])
def test_resume_goes_on_where_the_provider_failed(desk, model, name):
    def writing():
        yield call("write_file", path="draft.md", content="Planned the field work today.\n")
        yield call("loop_close")

    server = model(writing)
    server.before = lambda role, body: Fail(402) if len(server.requests) == 2 else None
    failed = desk.cli("write", "draft.md", "--offline", "--json")
    assert (failed.code, failed.json["loop"]["status"]) == (3, "running")
    resumed = desk.cli("resume", *name, "--json")
    assert (resumed.code, resumed.json["loop"]["status"], len(server.requests)) == (0, "closed", 3)


def test_a_loop_that_runs_out_of_budget_stalls_until_it_gets_more(desk, model):
    def writing():
        for step in range(5):
            yield call("loop_note", note=f"Thought about it, {step}.")
        yield call("write_file", path="draft.md", content="Planned the field work today.\n")
        yield call("loop_close")

    model(writing)
    spent = desk.cli("write", "draft.md", "--offline", "--max-tokens", "5000", "--json")
    assert (spent.code, spent.json["loop"]["status"]) == (1, "stalled")
    assert desk.cli("resume", "--max-tokens", "100000", "--json").json["loop"]["status"] == "closed"
