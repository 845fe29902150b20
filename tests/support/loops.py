"""A project with a small library, honest artifacts for each command, and a person who works the CLI."""

import json

from litloop.project.ledger.searches import Search, SourceOutcome
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.workflows.loops.closing import add_note
from litloop.works.record import Author, Work

TOPIC = "lichen growth"
ROCKS = "granite basalt slate marble quartzite gneiss shale chalk gabbro schist flint tuff dolomite".split()  # noqa: SIM905
KEYS = [f"{rock}{2001 + n}" for n, rock in enumerate(ROCKS)]
URLS = [f"https://lichens.example/{rock}" for rock in ROCKS[:8]]
QUERIES = ["lichen thallus growth", '"growth rate" AND lichen', "地衣 生长"]
STATEMENT = "The speed after a fall from h is sqrt(2 g h)"


def finding(n):
    return f"Lichen thalli on {ROCKS[n]} grew faster in the shaded plots than in the open"


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def sources(urls=URLS):
    rows = [["A page", url, "blog", "2021", "low", "vocabulary"] for url in urls]
    return table(["Title", "URL", "Type", "Date", "Credibility", "Use"], rows)


def candidates(keys=KEYS[:12]):
    return table(["Citekey", "Why"], [[key, "measures growth"] for key in keys])


def decisions(keys=KEYS[:10]):
    rows = [[f"@{key}", "exclude" if n == 9 else "include", "has field data"] for n, key in enumerate(keys)]
    return table(["Citekey", "Decision", "Reason"], rows)


SCOPE = (
    "# Lichens\n## Decision question\nCan lichens date our moraines?\n"
    "## Boundaries\nCrustose species on rock only.\n## Queries\n" + "".join(f"- `{q}`\n" for q in QUERIES)
)
COMPARISON = table(["Finding", "Source"], [[finding(n), f"[@{KEYS[n]}]"] for n in range(5)])
LANDSCAPE = f"# Lichens\n## Comparison\n{COMPARISON}\n## Gaps\nNobody has measured growth under snow.\n"
QUEUE = f"\n## Close-reading queue\n1. @{KEYS[0]}: the plots\n"
NOTE = (
    f'# Granite\n## Core claims\n- Shade helps: "{finding(0)}" (abstract)\n'
    "## Methods\nPermanent plots were photographed yearly.\n## Limitations\nOnly one coast was studied.\n"
)
SCRIPT = "speed = (2 * 9.81 * 5) ** 0.5\nassert abs(speed**2 / 2 - 9.81 * 5) < 1e-9\nprint('speed', speed)\n"
VALIDATION = "## Numerical check\nKinetic and potential energy agree for a fall of five metres.\n"

HONEST = {
    "survey-scan": {"scope.md": SCOPE, "sources.md": sources()},
    "survey-scholar": {"queries.md": "".join(f"- `{q}`\n" for q in QUERIES), "candidates.md": candidates()},
    "survey-map": {"landscape.md": LANDSCAPE},
    "survey-papers": {"papers.md": decisions() + QUEUE},
    "survey-report": {"report.md": LANDSCAPE + "## Uncertainties\nOnly the abstracts could be read.\n"},
    "paper": {f"{KEYS[0]}.md": NOTE},
    "derive": {"derive.py": SCRIPT, "validation.md": VALIDATION},
    "write": {"draft.md": f"{finding(1)} [@{KEYS[1]}].\n"},
}
_ARGUMENTS = {"paper": [KEYS[0]], "derive": [STATEMENT, "--allow-code"], "write": ["draft.md"], "review": []}


def stock(root):
    """The library, and a log in which the queries ran and a web search returned the URLs."""
    works = [
        Work(
            citekey=KEYS[n],
            title=f"Growth of crustose lichens on {rock}",
            authors=(Author(family=rock.title()),),
            year=2001 + n,
            doi=f"10.5555/{rock}",
            abstract=f"{finding(n)}. Mean diameter rose by 12% over five years.",
        )
        for n, rock in enumerate(ROCKS)
    ]
    answered = {"stand-in": SourceOutcome(status="ok")}
    with Project(root) as project, project.ledger.transaction():
        project.ledger.works.store(works, Origin("import", "library.bib"))
        for query in QUERIES:
            project.ledger.searches.log(Search(query=query, sources=answered))
        project.ledger.searches.log(Search(kind="web", query="lichens", sources=answered, urls=URLS))


class Desk:
    """Works on the loop that it opened last."""

    def __init__(self, cli, root):
        self.cli, self.root = cli, root

    def open(self, kind, *arguments):
        arguments = arguments or _ARGUMENTS.get(kind, [TOPIC, "--force"])
        outcome = self.cli(kind, *arguments, "--no-agent", "--offline", "--json")
        assert outcome.code == 0, outcome.err
        return self.take(outcome.json["loop"])

    def take(self, loop):
        self.opened, self.id = loop, loop["id"]
        self.file = self.root / "research" / "loops" / f"{self.id}.json"
        first = next(iter(loop["exit"]["requires"]), "knowledge/literature/notes/note.md")
        self.folder = (self.root / first).parent
        return loop

    def work(self, **changes):
        """Write the honest files, but for `changes` (`scope_md=...`; None leaves one out), and the notes."""
        files = HONEST[self.opened["kind"]] | {
            ".".join(name.rsplit("_", 1)): text for name, text in changes.items()
        }
        for name, text in files.items():
            if text is not None:
                (self.folder / name).write_text(text, encoding="utf-8")
        with Project(self.root) as project:
            for step in range(self.opened["exit"]["workMin"]):
                add_note(project, self.id, f"step {step}")

    def finish(self, kind, *arguments):
        self.open(kind, *arguments)
        self.work()
        closed = self.loop("close")
        assert closed.json["missing"] == []
        return closed.json

    def loop(self, action, *arguments):
        return self.cli("loop", action, self.id, *arguments, "--json")

    def tool(self, name, /, **arguments):
        return self.cli("tool", name, json.dumps(arguments), "--loop", self.id)

    def refusal(self):
        """What a close says is missing. The loop must go on running."""
        closed = self.loop("close")
        assert (closed.code, closed.json["status"]) == (1, "running")
        assert closed.json["exit"]["lastFailure"] == closed.json["missing"]
        return "\n".join(closed.json["missing"])

    def edit(self, path=None, **fields):
        """Change a state file, as an agent with a shell could."""
        path = path or self.file
        path.write_text(json.dumps(json.loads(path.read_text(encoding="utf-8")) | fields), encoding="utf-8")

    def stages(self, topic=TOPIC):
        return [stage["status"] for stage in self.cli("survey", topic, "--json").json["stages"].values()]
