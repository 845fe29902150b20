"""Several commands in one project at the same time."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from litloop.library import bibliography
from tests.faults.processes import run, together
from tests.support import lichens, loops


def all_succeed(root, *commands):
    ended = together(*((*command, "--root", root, "--offline", "--json") for command in commands))
    assert [each.code for each in ended] == [0] * len(commands), [each.err for each in ended]
    return [each.json for each in ended]


def test_commands_that_create_one_project_together_store_each_work_once(cli, root, project, tmp_path):
    papers = lichens.write_library(tmp_path / "papers")
    asking = ("ask", lichens.QUESTION, "--library", papers)
    *_, one, other = all_succeed(root, ("add", papers), ("add", papers), asking, asking)
    works = cli("list", "--json").json
    assert len(works) == 3
    assert [len(project.ledger.texts.of(work["citekey"])) for work in works] == [1, 1, 1]
    assert bibliography.keys(project) == {work["citekey"] for work in works}
    assert one["run"] != other["run"]
    assert one["cited"] == other["cited"] != []


def test_notes_written_together_are_all_kept(cli, root):
    loops.stock(root)
    desk = loops.Desk(cli, root)
    desk.open("survey-scan")
    notes = [f"note {number}" for number in range(5)]
    all_succeed(root, *(("loop", "note", desk.id, note) for note in notes))
    assert sorted(step["note"] for step in json.loads(desk.file.read_bytes())["work"]) == notes


def test_of_two_loops_of_a_kind_opened_together_one_runs(cli, root):
    loops.stock(root)
    ended = together(*(("survey-scan", topic, "--root", root, "--offline") for topic in ("moss", "lichen")))
    assert sorted(each.code for each in ended) == [0, 2]
    assert len(cli("loop", "list", "--json").json) == 1


def test_a_run_that_is_being_worked_on_cannot_be_resumed(root, tmp_path, model):
    server, asked, go_on = model(lichens.honest), threading.Event(), threading.Event()
    server.before = lambda *_: asked.set() or not go_on.wait(60)
    papers = lichens.write_library(tmp_path / "papers")
    with ThreadPoolExecutor() as background:
        first = background.submit(run, "ask", lichens.QUESTION, "--library", papers, "--root", root)
        assert asked.wait(60)
        second = run("resume", "--root", root, "--max-searches", 1)
        go_on.set()
    assert (second.code, "another process" in second.err) == (2, True)
    assert first.result().code == 0
