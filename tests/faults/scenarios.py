"""Commands that meet a fault, and what must hold afterwards."""

import json
import random
import signal
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from litloop.agent.transcript import Entry
from litloop.library import bibliography
from litloop.project.project import Project
from litloop.works.record import Author, Work
from tests.faults.processes import run
from tests.support import lichens, loops
from tests.support.model_server import ModelServer, Say, call
from tests.support.services import World

_NO_DOWNLOADS = {"LITLOOP_EMBEDDER": "none", "LITLOOP_LOCAL_JUDGE": "none"}
SHADE = Work(
    title="Shade and the thallus diameter of alpine lichen",
    authors=(Author(family="Moor", given="B."),),
    year=2019,
    doi="10.5555/alpine.3",
    abstract="Alpine thalli that stood in shade stayed wet for longer and were wider after drought.",
)
EXPORT = (
    "@article{stone2018, title={Lichen growth on coastal granite}, doi={10.5555/granite.1}, year={2018}}\n"
    "@article{wang2021, title={高山地衣的生长速率}, author={王, 明}, year={2021}}\n"
)


class Scenario:
    """One command in a project of its own. `prepare` does what was acknowledged before it."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "project"
        self.environment = {"LITLOOP_HOME": str(folder / "home")} | _NO_DOWNLOADS

    def litloop(self, *arguments, **fault):
        return run(*arguments, "--root", self.root, environment=self.environment, **fault)

    def succeeds(self, *arguments):
        ended = self.litloop(*arguments, "--json")
        assert ended.code == 0, f"{arguments}: {ended.err}{ended.out}"
        return ended.json

    @contextmanager
    def prepared(self):
        yield

    def assert_opens(self):
        self.succeeds("list")
        self.succeeds("runs")
        status = self.litloop("status", "--json")
        assert status.code == 0 or "no project" in status.err.lower(), status.err
        if (ledger := self.root / "research" / "ledger.sqlite").exists():
            with closing(sqlite3.connect(ledger)) as connection:
                assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


class Add(Scenario):
    """An export and three PDFs, one of them the export's paper, into a library that has a paper."""

    @contextmanager
    def prepared(self):
        papers = lichens.write_library(self.folder / "papers")
        (papers / "export.bib").write_text(EXPORT, encoding="utf-8")
        self.succeeds("add", papers / "moss.pdf", "--offline")
        self.before = self.succeeds("list")
        self.command = ("add", papers, "--offline", "--json")
        yield

    def recover(self, _):
        assert all(work in self.succeeds("list") for work in self.before)
        self.succeeds(*self.command[:-1])
        return self.outcome()

    def outcome(self):
        with Project(self.root) as project:
            entered = bibliography.keys(project)
        (found,) = self.succeeds("search", "thallus diameter", "--offline")
        return self.succeeds("list"), entered, [work["citekey"] for work in found["works"]]


class Ask(Scenario):
    """Search mode over PDFs and a service. The reply cache is off, so only the ledger spares a search."""

    flags = ()

    def script(self):
        return lichens.honest()

    @contextmanager
    def prepared(self):
        papers = lichens.write_library(self.folder / "papers")
        advice = Say(f"1. {lichens.GROWTH}\n")
        roles = {"advisor": lambda _: advice, "miner": _miner}
        with World() as self.world, ModelServer(self.script, **roles) as self.model:
            self.world.add(SHADE)
            self.environment |= self.world.environment | self.model.environment | {"LITLOOP_CACHE_HOURS": "0"}
            question = (lichens.QUESTION, "--library", papers, "--source", "openalex")
            self.command = ("ask", *question, *self.flags, "--json")
            yield

    def recover(self, ended):
        asked, searched = self._model_requests(), len(self.world.requests)
        with Project(self.root) as project:
            logged = {search.query for search in project.ledger.searches.of()}
            saved = sum(entry.message["kind"] == "response" for entry in project.ledger.documents.all(Entry))
        runs = self.succeeds("runs")
        assert runs or "Run " not in ended.err, "a run that was announced is gone"
        self.succeeds(*(["resume"] if runs else self.command[:-1]))

        # Only a reply that had not reached the disk yet may be asked for again.
        in_flight = [] if saved == len(_turns(asked)) and _turns(asked[-1:]) else asked[-1:]
        repeated = [request for request in self._model_requests()[len(asked) :] if request in asked]
        assert repeated in ([], in_flight), f"{len(repeated)} finished model calls were repeated"
        again = [json.dumps(request.params) for request in self.world.requests[searched:]]
        assert not [query for query in logged for request in again if query in request]
        return self.outcome()

    def outcome(self):
        (past,) = self.succeeds("runs")
        folder = Path(past["report"]).parent
        events = (folder / "events.jsonl").read_text(encoding="utf-8").splitlines()
        assert all(json.loads(line)["event"] for line in events)
        evidence = json.loads((folder / "evidence.json").read_text(encoding="utf-8"))
        claims = json.loads((self.root / "research" / "study.json").read_text(encoding="utf-8"))["claims"]
        return (
            past["status"],
            past["usage"]["searches"],
            evidence["body"],
            [(claim["statement"], claim["challenges"]) for claim in claims],
            sorted(path.name for path in folder.glob("[!.]*")),
            len(_turns(dict.fromkeys(self._model_requests()))),
        )

    def _model_requests(self):
        return [(role, json.dumps(body["messages"])) for role, body, _ in self.model.requests]


def _turns(requests):
    return [request for request in requests if request[0] in ("agent", "miner")]


def _miner(task):
    key, _ = yield from lichens.research()
    yield Say(key)


class AskMiner(Ask):
    """The research is a miner's. There is only one, so that the steps come in a fixed order."""

    def script(self):
        (miner,) = (yield call("delegate", tasks=["Find how fast lichens grow on granite."]))["ended"]
        yield call("submit_report", markdown=lichens.report(miner["findings"], lichens.GROWTH))


class AskAdvisor(Ask):
    """Knowledge mode, where each protocol call moves a state machine."""

    flags = ("--mode", "knowledge")

    def script(self):
        def accepted(name, **arguments):
            reply = yield call(name, **arguments)
            assert "error" not in reply or "resumed" in reply, f"{name}: {reply}"

        yield from accepted("consult_advisor", question="What limits the growth of lichens?")
        key, quote = lichens.best_sentence((yield call("search", queries=["shaded plots"])), lichens.GROWTH)
        verdict = {"id": "1.1", "verdict": "confirmed", "evidence": [{"citekey": key, "quote": quote}]}
        yield from accepted("submit_verification", verdicts=[verdict])
        yield from accepted("propose_next_questions", questions=["How much?", "Where?", "By what means?"])
        key, quote = yield from lichens.research()
        unknown = [{"question": number, "answer": "Not known.", "open": True} for number in (2, 3)]
        answers = [{"question": 1, "answer": "Little.", "claims": ["c1"]}, *unknown]
        yield from accepted("submit_loop_answer", answers=answers)
        yield from accepted("declare_ready_report")
        yield call("submit_report", markdown=lichens.report(key, quote))


class CloseLoop(Scenario):
    """The last stage of a survey, whose close writes the most files."""

    @contextmanager
    def prepared(self):
        loops.stock(self.root)
        self.desk = loops.Desk(self.litloop, self.root)
        self.desk.open("survey-report")
        self.desk.work()
        self.command = ("loop", "close", self.desk.id, "--json")
        yield

    def recover(self, ended):
        loop = self.desk.loop("show").json
        assert len(loop["work"]) == loop["exit"]["workMin"]
        assert loop["status"] == "closed" or ended.code != 0
        if loop["status"] != "closed":
            self.succeeds(*self.command[:-1])
        return self.outcome()

    def outcome(self):
        file = json.loads(self.desk.file.read_text(encoding="utf-8"))
        survey = json.loads((self.desk.folder / "survey.json").read_text(encoding="utf-8"))
        return (
            file["status"],
            [artifact["path"] for artifact in file["artifacts"]],
            survey["stages"]["report"]["status"],
            self.desk.stages(),
            sorted(path.name for path in self.desk.folder.glob("[!.]*")),
        )


SCENARIOS = {
    "ask": Ask,
    "ask with a miner": AskMiner,
    "ask --mode knowledge": AskAdvisor,
    "add": Add,
    "loop close": CloseLoop,
}


def undisturbed(kind, folder):
    """The command's steps, and the outcome that it must reach whatever strikes it."""
    scenario = kind(folder)
    with scenario.prepared():
        ended = scenario.litloop(*scenario.command)
        assert ended.code == 0, ended.err + ended.out
        return ended.steps, scenario.outcome()


def disturbed(kind, folder, fault, at):
    """Strike, see that the project opens, and do what a user would do next. Gives the outcome."""
    scenario = kind(folder)
    with scenario.prepared():
        ended = scenario.litloop(*scenario.command, fault=fault, at=at)
        assert len(ended.steps) >= at, "the command ended before the fault"
        assert fault != "kill" or ended.code == -signal.SIGKILL
        assert "Traceback" not in ended.err, ended.err
        scenario.assert_opens()
        return scenario.recover(ended)


def points(steps, count, seed):
    return sorted(random.Random(seed).sample(range(len(steps)), min(count, len(steps))))
