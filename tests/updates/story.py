"""A report on three made-up papers, and what happens in the literature afterwards."""

import json
from datetime import date
from pathlib import Path

from litloop.works.record import Author, Notice, Work

YEAR = date.today().year
QUESTION = "What governs lichen growth?"
QUERY = "lichen growth"


def paper(family, year, title, abstract, **fields):
    usual = {"doi": f"10.5555/{family.lower()}", "venue": "Lichen Letters", "kind": "article-journal"}
    authors = (Author(family=family, given="Ada"),)
    return Work(authors=authors, year=year, title=title, abstract=abstract, **usual | fields)


SHADE = paper(
    "Reed", 2018, "Shade and lichen growth on granite", "Shade raised lichen growth on granite by 12%."
)
NITROGEN = paper(
    "Okafor", 2019, "Nitrogen and lichen growth", "Nitrogen deposition slowed lichen growth near farms."
)
SNAILS = paper(
    "Lindgren", 2020, "Snails limit lichen growth", "Grazing snails removed young lichen lobes in spring."
)
CITED = [SHADE, NITROGEN, SNAILS]
RIVAL = paper(
    "Wu",
    YEAR,
    "Shade does not raise lichen growth on granite",
    "We followed 400 thalli. Shade had no effect on lichen growth on granite. Older plots were too few.",
)
ASIDE = paper(
    "Haddad", YEAR, "Lichen growth for dating moraines", "We date glacial moraines from lichen growth curves."
)
RETRACTION = Notice(kind="retraction", doi="10.5555/notice.1")
WU = f"wu{YEAR}shade"

ON_SHADE = "Shade raised lichen growth on granite by 12% [@reed2018shade]."
ON_NITROGEN = "Nitrogen deposition slowed lichen growth near farms [@okafor2019nitrogen]."
ON_SNAILS = "Grazing snails removed young lichen lobes in spring [@lindgren2020snails]."
BODY = f"## Answer\n\n{ON_SHADE} {ON_NITROGEN}\n\n{ON_SNAILS}\n\n## Next steps\n\nMeasure more plots."


class Story:
    def __init__(self, cli, root, world):
        self.cli, self.root, self.world = cli, root, world

    def write(self, body=BODY, question=QUESTION, queries=(QUERY,), options=()):
        """As an outside agent would."""
        self.run = self.cli("ask", question, "--no-agent", "--json", *options).json["run"]
        self.tool("search", queries=list(queries))
        replies = (self.tool("submit_report", markdown=body).json for _ in range(2))
        self.path = Path(next(reply["report"] for reply in replies if "report" in reply))

    def tool(self, name, **arguments):
        return self.cli("tool", name, json.dumps(arguments), "--run", self.run)

    def change(self, work, only=None, **fields):
        for name in only or ("openalex", "crossref", "europepmc", "arxiv", "datacite"):
            held = self.world[name].works
            held[:] = [each.model_copy(update=fields) if each.doi == work.doi else each for each in held]

    def retract(self, work):
        self.change(work, retracted=True, notices=(RETRACTION,), title=f"RETRACTED: {work.title}")

    def edit(self, old, new):
        assert old in self.text
        self.path.write_text(self.text.replace(old, new, 1), encoding="utf-8")

    @property
    def text(self):
        return self.path.read_text(encoding="utf-8")

    def files(self):
        """Everything in the project but the ledger and its caches."""
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {p: p.read_bytes() for p in paths if "ledger" not in p.name and "cache" not in p.parts}

    def update(self, *arguments, code=0):
        outcome = self.cli("update", *arguments, "--json")
        assert outcome.code == code, outcome.err
        return outcome.json


def keys(works):
    return [work["citekey"] for work in works]


def affected(result):
    """Each sentence, with the works that it is named for."""
    return {sentence["text"]: keys(sentence["causes"]) for sentence in result["affected_sentences"]}


def is_empty(result):
    return result["new_works"] == result["changed_works"] == result["affected_sentences"] == []
