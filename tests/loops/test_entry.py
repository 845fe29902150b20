"""Opening a command: its entry contract, the project that it may create, and the common flags."""

import json

import pytest

from litloop.workflows.loops.commands import COMMANDS
from tests.support.loops import KEYS, TOPIC

ARGUMENTS = {name: ["lichens"] for name in COMMANDS} | {"status": [], "survey": ["lichens", "--next"]}
ARGUMENTS |= {name: ["lichens", "--force"] for name, command in COMMANDS.items() if command.stage}


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_dry_run_changes_nothing(cli, root, name):
    outcome = cli(name, *ARGUMENTS[name], "--dry-run", "--offline")
    assert (outcome.code, contents(root)) == (0, {})
    command = COMMANDS[name]
    for part in (command.exit, "loop_close", "## Bounds", *command.skills) if command.opens_loop else ():
        assert part in outcome.out


def test_a_dry_run_in_a_project_neither_forces_nor_stalls_nor_asks_a_model(desk, root, later, model):
    desk.open("survey-scan")
    later(hours=25)
    server, before = model(), contents(root)
    assert desk.cli("survey-map", TOPIC, "--force", "--dry-run").code == 0
    assert desk.cli("status", "--abort", desk.id, "--dry-run").code == 0
    assert (contents(root), server.requests) == (before, [])


def test_a_command_creates_the_project_and_study_init_names_it(cli, root):
    opened = cli("survey-scan", "地衣", "生长", "--json", "--offline").json
    assert (opened["loop"]["autoCreated"], opened["loop"]["id"] in opened["prompt"]) == (True, True)
    assert json.loads((root / "research/study.json").read_bytes())["title"] == "地衣 生长"
    cli("study-init", "Moraines", "--question", "How old are they?")
    study = cli("study-init", "Young moraines", "--json").json["study"]
    assert (study["title"], study["question"]) == ("Young moraines", "How old are they?")
    assert not study["autoCreated"]
    assert not cli("review", "--json").json["loop"]["autoCreated"]


@pytest.mark.parametrize("line", [["derive", "x", "--allow-code"], ["write"], ["review"], ["study-init"]])
def test_no_init_refuses_what_needs_a_project(cli, root, line):
    refused = cli(*line, "--no-init")
    assert (refused.code, "holds no project" in refused.err, contents(root)) == (2, True, {})


def test_no_init_opens_what_needs_none(cli, root):
    assert not cli("paper", "10.5555/granite", "--no-init", "--json").json["loop"]["autoCreated"]
    assert not (root / "research/study.json").exists()


def test_root_is_relative_to_the_working_folder(cli, root):
    opened = cli("review", "--root", "../my study 论文", "--json").json
    other = root.with_name("my study 论文")
    assert (other / "research/loops" / f"{opened['loop']['id']}.json").exists()
    assert f"--root '{other}'" in opened["prompt"]
    assert contents(root) == {}


@pytest.mark.parametrize(
    "line",
    [
        ["survey-scan"],
        ["paper", " "],
        ["derive", "?", "--allow-code"],
        ["survey-scan", "x" * 10_001],
        ["write", "--section", "../x"],
        ["loop", "new", "status"],
        ["loop", "new", "review", "--max-nudges", "-1"],
        ["loop", "show", "nothing"],
        ["status", "--abort"],
        ["review", "--source", "nowhere"],
    ],
    ids=lambda line: " ".join(line)[:40],
)
def test_bad_arguments_leave_no_trace(cli, root, line):
    assert (cli(*line).code, contents(root)) == (2, {})


@pytest.mark.parametrize(
    ("arguments", "target"),
    [
        (["outputs/第一章.md"], "outputs/第一章.md"),
        (["Related", "work"], "outputs/related-work.md"),
        (["§3"], "outputs/section-3.md"),
        (["--section", "2.1"], "outputs/section-2-1.md"),
        (["thesis.tex", "§3"], "thesis.tex"),
        (["a summary of Reed vs. Li, e.g"], "outputs/a-summary-of-reed-vs-li-e-g.md"),
        (["pros/cons"], "outputs/pros-cons.md"),
        (["outputs/chapter"], "outputs/chapter.md"),
    ],
)
def test_the_target_of_write(desk, arguments, target):
    assert desk.open("write", *arguments)["exit"]["requires"] == [target]


def test_write_defaults_to_todays_log(cli):
    opened = cli("write", "--json").json["loop"]
    assert opened["exit"]["requires"] == [f"knowledge/reports/{opened['openedAt'][:10]}-progress.md"]


def test_write_finds_a_file_of_the_working_folder(desk, root, monkeypatch):
    (root / "thesis").mkdir()
    (root / "thesis/intro.md").write_text("Lichens are slow.\n")
    monkeypatch.chdir(root / "thesis")
    assert desk.open("write", "intro.md")["exit"]["requires"] == ["thesis/intro.md"]


@pytest.mark.parametrize(
    "reference", [f"@{KEYS[0]}", "https://doi.org/10.5555/GRANITE", "growth of crustose lichens on granite"]
)
def test_a_paper_may_be_named_in_any_way(desk, reference):
    assert desk.finish("paper", reference)["exit"]["requires"] == [f"knowledge/literature/notes/{KEYS[0]}.md"]
