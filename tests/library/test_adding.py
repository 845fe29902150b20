import subprocess
import sys

import pytest

from litloop.library import adding, bibliography
from litloop.library.formats import WRITTEN_FORMATS, write_records
from litloop.project.ledger.works import Origin
from litloop.project.study import Claim, ClaimEvidence
from tests.support import pdfs
from tests.support.services import World

TITLE = "Lichen growth on coastal granite"
REED = f"@article{{reed, title={{{TITLE}}}, author={{Reed, Ann}}, year=2020, doi={{10.1000/lichen}}}}\n"
MOSS = "@book{moss, title={Mosses of the Baltic}, author={Müller, Bo}, year=1999, abstract={Damp places.}}\n"
PROSE = 8 * "Thallus diameter rose steadily over five years on the north-facing rock. "


@pytest.fixture
def save(tmp_path):
    def saved(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


def counts(outcome):
    return tuple(outcome.json[name] for name in ("read", "added", "merged", "unchanged"))


def listed(cli, *options):
    return [work["citekey"] for work in cli("list", "--json", *options).json]


def test_a_folder_joins_papers_to_records_and_keeps_going(cli, save, tmp_path):
    save("文献 x/a.pdf", pdfs.paper(TITLE, PROSE, doi="10.1000/lichen"))
    save("文献 x/deep/z.bib", REED + "@article{bad, title={\n" + MOSS)
    save("文献 x/.hidden/b.bib", "@misc{hidden, title={Hidden}}")
    save("文献 x/files.tsv", "file\ttitle\tdoi\na.pdf\tNot a record\t10.1000/no\n")
    save("文献 x/broken.pdf", b"%PDF-1.4 cut off")
    outcome = cli("add", tmp_path / "文献 x", "--json")
    assert (outcome.code, counts(outcome)) == (1, (3, 2, 1, 0))
    assert [(failure["path"][-5:], failure["line"]) for failure in outcome.json["failed"]] == [
        ("z.bib", 2),
        ("n.pdf", None),
    ]
    assert (listed(cli, "--full-text"), listed(cli, "--no-full-text")) == (["reed"], ["moss"])
    assert counts(cli("add", tmp_path / "文献 x", "--json")) == (3, 0, 0, 3)


@pytest.mark.parametrize("extra", [["nowhere.bib"], ["--encoding", "klingon"], ["--collection", "Thesis"]])
def test_a_bad_argument_adds_nothing(cli, save, extra):
    assert cli("add", save("a.bib", REED), *extra).code == 2
    assert listed(cli) == []


def test_the_projects_own_writing_is_never_added(cli, save, root):
    note = save("project/knowledge/literature/notes/reed.md", f"# My note\n\n{PROSE}")
    cli("add", save("project/a.bib", REED + "@misc{e, title={Editorial}}"))
    outcome = cli("add", root, "--json")
    assert (outcome.code, counts(outcome)) == (0, (4, 0, 0, 4))
    assert cli("add", note).code == 1
    assert listed(cli) == ["reed", "e"]


def test_named_pdfs_are_linked_and_missing_ones_are_no_failure(cli, save):
    save("files/7/x.pdf", pdfs.paper("A heading that says something else", PROSE))
    outcome = cli(
        "add", save("a.bib", REED.replace("year", "file={:files/7/x.pdf:PDF;:y.pdf:PDF}, year")), "--json"
    )
    assert (outcome.code, outcome.json["linked"], len(outcome.json["missing_files"])) == (0, 1, 1)
    assert listed(cli) == listed(cli, "--full-text") == ["reed"]


def test_repeats_are_merged_and_a_taken_key_is_reported(cli, save):
    outcome = cli("add", save("a.bib", 2 * REED + MOSS.replace("{moss", "{reed")), "--json")
    assert counts(outcome) == (3, 2, 1, 0)
    assert list(outcome.json["renamed"].values()) == ["reed"]


def test_an_unchanged_file_is_not_parsed_again_unless_a_work_is_gone(cli, save, monkeypatch):
    monkeypatch.setattr(adding, "_WORTH_REMEMBERING", 1)
    path = save("a.bib", REED + MOSS)
    cli("add", path)
    with monkeypatch.context() as patch:
        patch.delattr(adding, "read_records")
        assert counts(cli("add", path, "--json")) == (2, 0, 0, 2)
    cli("remove", "moss")
    assert counts(cli("add", path, "--json")) == (2, 1, 0, 1)


@pytest.mark.parametrize("format", WRITTEN_FORMATS)
def test_our_export_gives_the_same_library(cli, save, project, tmp_path, format):
    cli("add", save("a.bib", REED + MOSS + REED.replace("{reed", "{other")))
    before = cli("list", "--json").json
    export = save(f"out.{format}", write_records(project.ledger.works.library(), format))
    assert counts(cli("add", export, "--json")) == (2, 0, 0, 2)
    cli("add", export, "--root", tmp_path / "fresh")
    assert cli("list", "--json", "--root", tmp_path / "fresh").json == before
    assert before[0]["aliases"] == ["other"]


def test_dois_are_looked_up_and_an_outage_is_not_an_absence(cli, save, work, monkeypatch):
    with World().installed(monkeypatch) as world:
        world.add(work.model_copy(update={"doi": "10.1000/lichen", "citekey": ""}))
        outcome = cli("add", save("dois.txt", "10.1000/lichen\n10.1000/none\n"), "--json")
        assert (outcome.code, counts(outcome)) == (1, (1, 1, 0, 0))
        assert [(item["path"], item["outage"]) for item in outcome.json["failed"]] == [
            ("10.1000/none", False)
        ]
        assert cli("list", "--json").json[0]["title"] == TITLE
        for name in ("openalex", "crossref", "datacite", "doi", "europepmc", "semanticscholar"):
            world[name].fail(503, "down")
        assert cli("add", "doi:10.1000/later").code == 3


def test_a_list_inside_a_folder_sends_nothing(cli, save, monkeypatch):
    with World().installed(monkeypatch) as world:
        outcome = cli("add", save("papers/dois.txt", "10.1000/a\n10.1000/b\n").parent, "--json")
        assert (counts(outcome), list(world.requests)) == ((2, 2, 0, 0), [])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--author", "muller"], ["moss"]),
        (["--text", "DAMP baltic"], ["moss"]),
        (["--from-year", "2000"], ["reed"]),
        (["--year", "1999"], ["moss"]),
        (["--retracted"], []),
        (["--retracted", "--all"], ["found"]),
    ],
)
def test_list_filters(cli, save, project, work, options, expected):
    cli("add", save("a.bib", REED + MOSS))
    found = work.model_copy(update={"citekey": "found", "title": "Ferns underground", "retracted": True})
    project.ledger.works.store([found], Origin("source", "openalex"))
    assert listed(cli, *options) == expected


def test_what_the_user_typed_survives_and_counts_once_added(cli, save, project):
    typed = b'\xef\xbb\xbf% mine\r\n@Book{ moss ,title="Mosses of the Baltic"}\r\n% no line end'
    path = save("project/knowledge/literature/references.bib", typed)
    cli("add", save("a.bib", REED))
    assert (bibliography.keys(project), listed(cli)) == ({"moss", "reed"}, ["reed"])
    written = path.read_bytes()
    assert counts(cli("add", path, "--json")) == (2, 1, 0, 1)
    assert path.read_bytes() == written
    assert cli("remove", "reed", "moss", "--json").json["typed_entries"] == ["moss"]
    assert path.read_bytes().rstrip() == typed


def test_our_entry_follows_the_work_until_someone_edits_it(cli, save, project):
    path = project.layout.bibliography
    cli("add", save("a.bib", REED + MOSS))
    cli("add", save("b.bib", REED.replace("{reed,", "{other, volume=7,")))
    text = path.read_text(encoding="utf-8")
    assert (text.count("@"), "ids = {other}" in text, "Damp" in text) == (2, True, False)
    edited = path.read_bytes().replace(b"volume = {7}", b"volume = {VII \xe9}")
    path.write_bytes(edited)
    cli("add", save("c.bib", REED.replace("year", "number=2, year")))
    assert path.read_bytes() == edited


def test_two_processes_lose_no_entry(save, root, project):
    files = [save(f"{name}.bib", text) for name, text in (("a", REED), ("b", MOSS))]
    running = [
        subprocess.Popen([sys.executable, "-m", "litloop", "add", path, "--root", root]) for path in files
    ]
    assert [process.wait() for process in running] == [0, 0]
    assert bibliography.keys(project) == {"reed", "moss"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("outputs/a.md", "\nIt grows [see @moss; -@other, p. 2]."),
        ("research/runs/1/report.md", "\n生长缓慢@{reed}。"),
        ("knowledge/literature/notes/a.md", "\nAs @reed."),
        ("outputs/a.tex", "\n\\citep[see][2]{moss,\n reed}"),
    ],
)
def test_a_cited_work_cannot_be_removed(cli, save, name, text):
    cli("add", save("a.bib", REED + MOSS + REED.replace("{reed", "{other")))
    save(f"project/{name}", text)
    outcome = cli("remove", "moss", "reed")
    assert (outcome.code, f"reed is cited in {name}:2" in outcome.err) == (2, True)
    assert listed(cli) == ["reed", "moss"]


def test_a_claim_holds_a_work_and_a_longer_key_does_not(cli, save, project):
    cli("add", save("a.bib", REED + MOSS))
    save("project/outputs/a.md", "@moss2020, or write to ann@moss.")
    with project.editing_study() as study:
        evidence = [ClaimEvidence(citekey="reed", quote="q")]
        study.claims.append(Claim(id="c1", scope="", statement="s", evidence=evidence))
    assert "claim c1" in cli("remove", "reed").err
    assert (cli("remove", "moss").code, cli("remove", "moss").code) == (0, 2)
    assert bibliography.keys(project) == set(listed(cli)) == {"reed"}
