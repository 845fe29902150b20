"""Files that are deleted, damaged or read-only. What is derived is rebuilt; the rest is named."""

import random
import shutil

import pytest

from tests.faults.processes import run
from tests.faults.scenarios import SHADE
from tests.support import lichens
from tests.support.services import World

DAMAGES = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "overwritten": lambda content: random.Random(1).randbytes(len(content)),
    "zeroed but for its start": lambda content: content[:4096] + bytes(max(0, len(content) - 4096)),
}
damages = pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)


@pytest.fixture
def papers(cli, tmp_path):
    folder = lichens.write_library(tmp_path / "papers")
    assert cli("add", folder, "--offline").code == 0
    return folder


def found(cli, *flags):
    outcome = cli("search", "thallus diameter", "--json", *(flags or ["--offline"]))
    assert outcome.code == 0, outcome.err
    return [work["title"] for work in outcome.json[0]["works"]]


def spoil(path, damage):
    content = damage(path.read_bytes())
    path.unlink()
    path.write_bytes(content)


@pytest.mark.parametrize("damage", [*DAMAGES.values(), None], ids=[*DAMAGES, "deleted"])
def test_search_survives_damage_to_any_one_file_of_the_index(cli, root, papers, damage):
    expected = found(cli)
    (index,) = root.glob("research/cache/index-*")
    for suffix in sorted({path.suffix for path in index.iterdir()}):
        for path in index.glob(f"*{suffix}"):
            spoil(path, damage) if damage else path.unlink()
        assert found(cli) == expected == ["Lichen growth on coastal granite"], suffix


def test_deleting_the_project_cache_loses_nothing(cli, root, papers):
    expected = found(cli)
    shutil.rmtree(root / "research" / "cache")
    assert found(cli) == expected


@damages
def test_a_damaged_reply_is_asked_for_again(cli, tmp_path, monkeypatch, damage):
    with World().installed(monkeypatch) as world:
        world.add(SHADE)
        assert found(cli, "--source", "openalex") == [SHADE.title]
        (reply,) = tmp_path.glob("home/cache/replies-*/*")
        spoil(reply, lambda content: damage(content * 20)[: len(content) - 1])
        assert found(cli, "--source", "openalex") == [SHADE.title]
        assert len(world.requests) == 2


@pytest.mark.parametrize("name", ["cut short", "overwritten", "zeroed but for its start"])
@pytest.mark.parametrize("command", [["list"], ["search", "lichen"], ["ask", "Lichen?"]], ids=lambda c: c[0])
def test_a_damaged_ledger_is_named_and_left_as_it_is(cli, root, papers, name, command):
    ledger = root / "research" / "ledger.sqlite"
    spoil(ledger, DAMAGES[name])
    damaged = ledger.read_bytes()
    outcome = cli(*command, "--offline")
    assert outcome.code == 2
    assert f"{ledger} is damaged" in outcome.err
    assert ledger.read_bytes() == damaged


def test_without_its_ledger_a_project_keeps_its_reports_and_its_keys(cli, root, papers):
    first = cli("ask", lichens.QUESTION, "--offline", "--json").json
    keys = {work["citekey"] for work in cli("list", "--json").json}
    (root / "research" / "ledger.sqlite").unlink()
    assert [past["report"] for past in cli("runs", "--json").json] == [first["report"]]
    assert found(cli) == []
    assert cli("add", "knowledge/literature/references.bib", papers, "--offline").code == 0
    assert {work["citekey"] for work in cli("list", "--json").json} == keys
    assert found(cli) == ["Lichen growth on coastal granite"]


@pytest.fixture
def read_only(cli, root, papers):
    """As on a locked share or an archived disc."""
    report = cli("ask", lichens.QUESTION, "--offline", "--json").json["report"]
    paths = [root, *root.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    yield report
    for path in paths:
        path.chmod(path.stat().st_mode | 0o200)


def test_a_read_only_project_can_be_read(root, read_only):
    for command, expected in {
        ("list",): "Lichen growth on coastal granite",
        ("runs",): lichens.QUESTION,
        ("status",): lichens.QUESTION,
        ("quote", "lichengrowth", lichens.GROWTH): "12%",
        ("check", read_only): "",
    }.items():
        ended = run(*command, "--root", root, "--offline")
        assert (ended.code, expected in ended.out) == (0, True), f"{command}: {ended.err}"


def test_a_read_only_project_refuses_a_change_and_says_why(root, papers, read_only):
    (papers / "new.bib").write_text("@book{new, title={A field guide to rock lichens}}", encoding="utf-8")
    for command in (("add", papers), ("ask", "Moss?"), ("search", "moss"), ("survey-scan", "moss")):
        ended = run(*command, "--root", root, "--offline")
        assert (ended.code, str(root) in ended.err, "permission" in ended.err.lower()) == (2, True, True), (
            ended.err
        )
