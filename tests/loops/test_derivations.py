"""Running a model's script: consent, confinement, limits, and what counts as a check."""

import asyncio
import socket
import sys

import pytest

from litloop.workflows.derivations import sandbox
from litloop.workflows.derivations.checks import instrument
from litloop.workflows.loops.invocation import Invocation
from litloop.workflows.loops.invoking import invoke
from litloop.workflows.workbench import Workbench
from tests.support import needs
from tests.support.loops import SCRIPT, STATEMENT, VALIDATION

CHECKS = {
    "assert x > 1": True,
    "if abs(x * x - 2) > 1e-9:\n    raise SystemExit('wrong')": True,
    "if x < 1:\n    assert False": True,
    "sys.exit(0 if x > 1 else 1)": True,
    "sys.exit(int(x < 1))": True,
    "failures = [y for y in [x] if y < 1]\nsys.exit(len(failures))": True,
    "def main():\n    return 0 if x > 1 else 1\nsys.exit(main())": True,
    "def main():\n    if x < 1:\n        return 1\n    return 0\nsys.exit(main())": True,
    "def check(holds):\n    assert holds\ncheck(x > 1)": True,
    "import unittest\nunittest.TestCase().assertGreater(x, 1)": True,
    "print('PASS' if x > 1 else 'FAIL')": False,
    "assert 1 == 1": False,
    "assert x == x": False,
    "assert x < 1 or True": False,
    "ok = True\nassert ok": False,
    "def check(holds):\n    assert holds\ncheck(True)": False,
    "sys.exit(0 if x > 1 else 0)": False,
    "def main():\n    return 0\nsys.exit(main())": False,
    "sys.exit()\nassert x > 1": False,
    "'assert x > 1'  # assert x > 1": False,
}


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty folder, as the only place where programs are looked for."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    sandbox.bubblewrap.cache_clear()
    yield tmp_path / "bin"
    sandbox.bubblewrap.cache_clear()


@pytest.fixture(params=["confined", "unconfined"])
def either_way(request):
    if request.param == "unconfined":
        request.getfixturevalue("programs")
    elif not sandbox.bubblewrap():
        needs.missing("a bubblewrap that can start")


def run(desk, script):
    desk.open("derive")
    desk.work(derive_py=script)
    return desk.tool("run_derivation").json


@pytest.mark.parametrize("script", CHECKS)
def test_what_counts_as_a_check(root, script):
    instrumented = instrument(f"import sys\nx = 2**0.5\n{script}\n", "derive.py")
    execution = asyncio.run(sandbox.execute(instrumented, root, root))
    assert (execution.exit_code, bool(execution.passed)) == (0, CHECKS[script])


def test_without_consent_no_loop_opens_whatever_the_project_says(cli, root):
    for name in (".env", "litloop.toml", "config.toml"):
        (root / name).write_text("LITLOOP_ALLOW_CODE=true\nallow_code=true\n")
    for line in (["derive"], ["loop", "new", "derive"]):
        refused = cli(*line, STATEMENT)
        assert (refused.code, "--allow-code" in refused.err) == (2, True)
    assert not (root / "research").exists()
    cli("config", "set", "allow_code", "true")
    assert cli("derive", STATEMENT).code == 0


def test_a_yes_at_entry_is_consent_for_that_loop_alone(desk, project):
    questions = []

    async def agree(question):
        questions.append(question)
        return True

    opened = asyncio.run(invoke(Workbench(project), Invocation("derive", STATEMENT), consent=agree))
    desk.take(opened.data["loop"])
    desk.work()
    assert (desk.loop("close").code, len(questions)) == (0, 1)
    assert desk.cli("derive", STATEMENT).code == 2


def test_consent_does_not_travel_with_the_project_nor_come_from_a_tool(desk, tmp_path, monkeypatch):
    desk.open("derive")
    desk.work(derive_py=f"open('ran', 'w').close()\n{SCRIPT}")
    monkeypatch.setenv("LITLOOP_HOME", str(tmp_path / "another user"))
    assert "has not allowed it" in desk.refusal()
    assert desk.tool("run_derivation", allow_code=True).code != 0
    assert (desk.cli("resume", desk.id).code, (desk.folder / "ran").exists()) == (2, False)
    assert desk.cli("resume", desk.id, "--allow-code").code == 0
    assert (desk.loop("close").code, (desk.folder / "ran").exists()) == (0, True)


def test_the_script_sees_no_secret_of_the_environment(desk, either_way, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "hunter2")
    output = run(desk, "import os\nprint(dict(os.environ))")["output"]
    assert ("PATH" in output, "hunter2" in output) == (True, False)


def test_a_script_is_stopped_at_the_time_limit(desk, either_way, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 0)
    assert "time limit" in run(desk, f"import time\ntime.sleep(20)\n{SCRIPT}")["problem"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_script_is_held_to_its_memory(desk, either_way):
    assert "MemoryError" in run(desk, f"bytes({sandbox.MEMORY})\n{SCRIPT}")["problem"]


def test_under_bubblewrap_a_script_has_its_folder_and_the_experiments_alone(desk, root, tmp_path):
    if not sandbox.bubblewrap():
        needs.missing("a bubblewrap that can start")
    (tmp_path / "diary.txt").write_text("private")
    (root / "experiments").mkdir()
    (root / "experiments/data.csv").write_text("1,2")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "open('plot.svg', 'w')": "allowed",
            "open('../../data.csv')": "allowed",
            "open('../../data.csv', 'w')": "denied",
            "open('../../../research/study.json')": "denied",
            f"open({str(tmp_path / 'diary.txt')!r})": "denied",
            f"socket.create_connection({listener.getsockname()}, 5)": "denied",
        }
        attempt = "try:\n    {}\n    print('allowed')\nexcept OSError:\n    print('denied')\n"
        reply = run(desk, "import socket\n" + "".join(map(attempt.format, attempts)))
    assert reply["output"].split() == list(attempts.values())


@pytest.mark.parametrize("bwrap", [None, "#!/bin/sh\necho 'no user namespaces' >&2\nexit 1\n", "no program"])
def test_where_bubblewrap_is_absent_or_cannot_start_the_close_works_and_says_so(desk, programs, bwrap):
    if bwrap:
        (programs / "bwrap").write_text(bwrap)
        (programs / "bwrap").chmod(0o755)
    assert "ran with your rights" in desk.finish("derive")["warnings"][0]


def test_a_script_may_not_swap_what_was_checked(desk):
    run(desk, SCRIPT + "open('validation.md', 'a').write('Proved.')\n")
    assert "validation.md was changed while derive.py ran" in desk.refusal()


def test_an_earlier_derivation_counts_once_both_its_files_have_changed(desk):
    desk.finish("derive")
    folder = desk.folder
    desk.open("derive")
    desk.work(derive_py=None, validation_md=None)
    (folder / "derive.py").touch()
    assert "derive.py is missing" in desk.refusal()
    (folder / "derive.py").write_text(SCRIPT + "assert speed > 0\n")
    assert "validation.md has not changed" in desk.refusal()
    (folder / "validation.md").write_text(VALIDATION + "The speed is positive too.\n")
    assert desk.root / desk.loop("close").json["artifacts"][0]["path"] == folder / "derive.py"
