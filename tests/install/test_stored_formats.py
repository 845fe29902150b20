"""Projects of earlier releases open whole, and files of later ones are refused untouched."""

import json
import re
import sqlite3
from contextlib import closing
from importlib import import_module
from pkgutil import walk_packages

import pytest

import litloop
from litloop.errors import NewerFormatError
from litloop.project.ledger.documents import Document
from tests.install.releases import INTERRUPTED, RELEASES, unpack
from tests.support import lichens, loops
from tests.support.model_server import call

ALL = sorted(RELEASES.iterdir())


@pytest.fixture(params=ALL, ids=lambda release: release.name)
def release(request, tmp_path):
    unpack(request.param, tmp_path)


@pytest.fixture
def latest(tmp_path):
    unpack(ALL[-1], tmp_path)


def kinds_of_document():
    for module in walk_packages(litloop.__path__, "litloop."):
        if module.name.startswith(
            ("litloop.workflows", "litloop.agent.transcript", "litloop.library.adding")
        ):
            import_module(module.name)
    import_module("litloop.evidence.judges.cached")
    return {kind.stored_as: kind for kind in Document.__subclasses__()}


def test_the_library_settings_and_every_record_are_read(cli, release, project):
    assert project.settings.miners == 2
    assert {*loops.KEYS, "lichengrowth"} <= {work["citekey"] for work in cli("list", "--json").json}
    assert cli("quote", "lichengrowth", lichens.GROWTH, "--json").json["page"] == 2
    (result,) = cli("search", "sphagnum", "--offline", "--json").json
    assert [work["title"] for work in result["works"]] == ["Moss carpets of upland bogs"]
    kinds = kinds_of_document()
    for name, count in project.ledger.database.execute("SELECT kind, count(*) FROM documents GROUP BY kind"):
        assert len(project.ledger.documents.all(kinds[name])) == count
    assert [claim.verified for claim in project.study().claims] == [True] * 3


def test_the_reports_are_listed_checked_and_exported(cli, tmp_path, release):
    runs = cli("runs", "--json").json
    assert [(run["mode"], run["status"]) for run in runs] == [
        ("knowledge", "complete"),
        ("search", "complete"),
        ("search", "partial"),
    ]
    assert lichens.GROWTH in cli("runs", runs[0]["run"], "--json").json["advisor"][0]["answer"]
    for run in runs[:2]:
        checked = cli("check", run["report"], "--deep", "--offline", "--json")
        assert checked.code == 0
        assert "found" in [sentence["quote"] for sentence in checked.json["sentences"]]
        assert cli("export", run["run"], "--to", "html", "--out", tmp_path / "page.html").code == 0
        assert "rose by 12%" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_survey_stands_and_the_open_loop_can_be_finished(cli, root, release):
    desk = loops.Desk(cli, root)
    assert desk.stages() == ["skipped"] * 3 + ["done"] * 2
    assert [artifact["state"] for artifact in cli("status", "--json").json["artifacts"]] == ["unchanged"] * 3
    (root / "draft.md").write_text(loops.HONEST["write"]["draft.md"], encoding="utf-8")
    desk.id = "write-draft"
    assert len(desk.loop("note", "Wrote it.").json["work"]) == 2
    assert desk.loop("close").json["missing"] == []


def test_the_interrupted_run_goes_on_where_it_stopped(cli, model, release):
    def script():
        yield call("submit_report", markdown=lichens.report("crustoselichens", lichens.DROUGHT))

    server = model(script)
    answer = cli("resume", "--json").json
    assert (answer["status"], answer["usage"]["searches"]) == ("complete", 2)
    (request,) = server.bodies("agent")
    assert INTERRUPTED in request["messages"][1]["content"]
    assert [message["role"] for message in request["messages"]].count("tool") == 3


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("home/config.toml", ["list"]),
        ("home/config.toml", ["config", "set", "miners", "3"]),
        ("project/research/study.json", ["study-init", "Lichens"]),
        ("project/research/loops/write-*.json", ["loop", "show", "write-draft"]),
        ("project/knowledge/surveys/*/survey.json", ["survey-scan", loops.TOPIC, "--force"]),
        ("project/research/runs/*-drought-*/evidence.json", ["export", "drought", "--out", "a.html"]),
        ("project/research/runs/*-drought-*/evidence.json", ["update", "drought"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else value.rpartition("/")[2],
)
def test_a_newer_file_is_refused_and_left_alone(cli, tmp_path, latest, pattern, command):
    (path,) = tmp_path.glob(pattern)
    if command[0] == "loop":
        # Where the ledger knows a loop, its file is only a copy.
        (tmp_path / "project" / "research" / "ledger.sqlite").unlink()
    newer = re.sub(r'(version = |"version": |"schema": )\d+', r"\g<1>99", path.read_text("utf-8"), count=1)
    path.write_text(newer, encoding="utf-8")
    assert_refused(cli(*command, "--offline"))
    assert path.read_text(encoding="utf-8") == newer


@pytest.mark.parametrize(
    "change",
    [
        "PRAGMA user_version = 99",
        "UPDATE searches SET data = json_set(data, '$.version', 99)",
        "UPDATE documents SET data = json_set(data, '$.version', 99)",
    ],
)
def test_a_newer_ledger_is_refused(cli, root, latest, change):
    with closing(sqlite3.connect(root / "research" / "ledger.sqlite")) as ledger, ledger:
        ledger.execute(change)
    assert_refused(cli("runs"))


def test_every_kind_of_document_refuses_a_newer_one(project):
    for name, kind in kinds_of_document().items():
        with project.ledger.transaction():
            row = name, json.dumps({"version": 99})
            project.ledger.database.execute(
                "INSERT INTO documents (kind, key, data) VALUES (?, 'a', ?)", *row
            )
        with pytest.raises(NewerFormatError):
            project.ledger.documents.get(kind, "a")


def assert_refused(outcome):
    assert outcome.code == 2
    assert re.search(r"has format version 99, and this litloop reads up to \d+. Upgrade litloop", outcome.err)
