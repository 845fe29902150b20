"""Projects as each format of litloop wrote them. A later release must open them all.

When a format changes, add a folder with `python -m tests.install.releases NAME`. Never edit an old one.
"""

import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.faults.scenarios import AskAdvisor
from tests.support import lichens, loops
from tests.support.model_server import Fail, ModelServer

RELEASES = Path(__file__).with_name("projects")
INTERRUPTED = "Does drought slow lichens?"
_DERIVED = shutil.ignore_patterns("cache", "*.lock", "*.html", ".gitignore", "ledger.sqlite*")


def unpack(release, folder):
    """Into `project` and `home` under the folder."""
    shutil.copytree(release, folder, dirs_exist_ok=True)
    with closing(sqlite3.connect(folder / "project" / "research" / "ledger.sqlite")) as ledger:
        ledger.executescript((folder / "ledger.sql").read_text(encoding="utf-8"))


def _work_in(folder):
    user = AskAdvisor(folder)
    user.succeeds("config", "set", "miners", "2")
    with user.prepared():
        user.succeeds(*user.command[:-1])
    for question, script in ((lichens.QUESTION, lichens.honest), (INTERRUPTED, _until_the_provider_fails)):
        with ModelServer(script) as model:
            user.environment |= model.environment
            user.litloop("ask", question, "--offline")
    user.environment |= {"LITLOOP_MODEL": "none", "LITLOOP_MODEL_URL": ""}
    loops.stock(user.root)
    desk = loops.Desk(user.litloop, user.root)
    for kind in ("survey-papers", "survey-report", "paper"):
        desk.finish(kind, *([loops.TOPIC] if kind == "survey-report" else []))
    desk.open("write")
    desk.loop("note", "Outlined the draft.")


def _until_the_provider_fails():
    yield from lichens.research(query="drought crustose limestone", against="rain speeds lichen growth")
    yield Fail(402)


def _pack(folder, release):
    shutil.copytree(folder, release, ignore=_DERIVED)
    shutil.rmtree(release / "papers")
    with closing(sqlite3.connect(folder / "project" / "research" / "ledger.sqlite")) as ledger:
        (version,) = ledger.execute("PRAGMA user_version").fetchone()
        lines = ["PRAGMA journal_mode = WAL;", *ledger.iterdump(), f"PRAGMA user_version = {version};", ""]
    (release / "ledger.sql").write_text("\n".join(lines), encoding="utf-8")
    for path in filter(Path.is_file, release.rglob("*")):
        text = path.read_text(encoding="utf-8").replace(str(folder), "")
        path.write_text(re.sub(r"127\.0\.0\.1:\d+", "model.example", text), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _work_in(Path(scratch).resolve())
        _pack(Path(scratch).resolve(), RELEASES / sys.argv[1])
