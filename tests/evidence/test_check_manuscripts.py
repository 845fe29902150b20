"""`litloop check` on whole manuscripts: citations against the list, and sentences against the papers."""

import pytest

from litloop.library.formats import write_records
from litloop.works.record import Author, Notice, Work
from tests.support import lichens, pdfs
from tests.support.model_server import Fail
from tests.support.services import World, samples

REED = Work(
    citekey="reed",
    title="Lichen growth on coastal granite",
    authors=(Author(family="Reed", given="Ada"),),
    year=2020,
    doi="10.5555/granite.1",
)
WU = samples.made_up(1, citekey="wu", abstract="")
PDF = pdfs.paper(REED.title, "We marked plots along the shore. " * 20, lichens.GROWTH, authors="Ada Reed")
HONEST = "Lichen thallus diameter on granite rose by 12% over five years [@reed]."


@pytest.fixture
def write(root):
    def files(**texts):
        for name, text in texts.items():
            path = root / name.replace("__", "/").replace("_", ".")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")

    files(refs_bib=write_records([REED, WU], "bib"))
    return files


@pytest.fixture
def check(cli, write):
    def run(text, *flags):
        write(paper_md=text)
        return cli("check", "paper.md", "--bib", "refs.bib", "--json", *flags)

    return run


@pytest.fixture
def world(monkeypatch):
    with World().installed(monkeypatch) as world:
        yield world


@pytest.fixture
def added(cli, root, write):
    (root / "reed.pdf").write_bytes(PDF)
    assert cli("add", "refs.bib", "reed.pdf", "--offline").code == 0


def problems(outcome):
    return {entry["key"]: entry["problems"] for entry in outcome.json["references"]}


def test_missing_and_uncited_entries_are_told_apart(check, world):
    world.add(REED, WU)
    outcome = check("It grows [@reed].\n\nIt dies [@reeed].")
    assert problems(outcome) == {"reed": [], "wu": ["never_cited"], "reeed": ["missing_entry"]}
    missing = outcome.json["references"][-1]
    assert (missing["line"], "Did you mean reed?" in missing["details"][0]["message"]) == (3, True)
    assert [sentence["problems"] for sentence in outcome.json["sentences"]] == [[], ["unknown_citekey"]]
    assert (outcome.code, outcome.json["summary"]["faults"]) == (1, 1)


def test_the_services_never_see_the_prose(check, world):
    world.add(REED, WU)
    assert check("The zeppelin result is secret [@reed; @wu].", "--deep").code == 0
    assert world.requests and "zeppelin" not in repr(world.requests)


@pytest.mark.parametrize(("text", "code"), [("It grows [@reed].", 1), ("It was retracted [@reed].", 0)])
def test_a_retracted_work_may_be_cited_as_such(check, world, text, code):
    world.add(REED.model_copy(update={"retracted": True, "notices": (Notice(kind="retraction"),)}), WU)
    outcome = check(text)
    assert (outcome.code, outcome.json["references"][0]["status"]) == (code, "retracted")


def test_of_a_whole_library_only_what_is_cited_is_looked_up(check, write, world):
    library = [work.model_copy(update={"citekey": f"k{n}"}) for n, work in enumerate(samples.many(150))]
    write(refs_bib=write_records(library, "bib"))
    world.add(library[0])
    outcome = check("It grows [@k0].")
    assert (outcome.code, outcome.json["summary"]["verified"], len(world.requests)) == (0, 1, 1)


@pytest.mark.parametrize(
    ("text", "code", "quote", "found"),
    [
        (HONEST, 0, None, []),
        (HONEST.replace("12%", "92%"), 1, None, ["number_mismatch"]),
        (f"They wrote “{lichens.GROWTH}” [@reed]", 0, "found", []),
        ("They wrote “lichens never grow in the shaded plots” [@reed].", 1, "missing", ["quote_missing"]),
    ],
)
def test_deep_holds_a_sentence_against_the_library(cli, write, added, text, code, quote, found):
    write(paper_md=text)
    outcome = cli("check", "paper.md", "--deep", "--offline", "--json")
    (sentence,) = outcome.json["sentences"]
    assert (outcome.code, sentence["quote"], sentence["problems"]) == (code, quote, found)
    assert (sentence["citekeys"], sentence["support"]) == (["reed"], "unknown")
    assert outcome.json["references"][0]["status"] == "verified"
    assert cli("check", "paper.md", "--offline").code == 0


def test_deep_fetches_an_open_copy_once_and_shows_the_page(cli, root, check, world):
    world.add(REED.model_copy(update={"open_urls": (world.serve("/reed.pdf", PDF, "application/pdf"),)}), WU)
    outcome = check(HONEST.replace("12%", "92%") + " Cover doubled [@wu].", "--deep")
    evidence = outcome.json["sentences"][0]["evidence"][0]
    assert (outcome.code, evidence["page"], evidence["text"]) == (1, 2, lichens.GROWTH)
    assert "No text was seen of: wu." in outcome.json["notes"]
    assert f"reed, page 2: “{lichens.GROWTH}”" in cli("check", "paper.md", "--bib", "refs.bib", "--deep").out
    assert len(world["site"].requests) == 1
    assert sorted(path.name for path in root.iterdir()) == ["paper.md", "refs.bib"]


def test_deep_reads_the_file_that_an_entry_links(root, write, check):
    (root / "reed.pdf").write_bytes(PDF)
    write(refs_bib="@article{reed, title = {Lichens}, year = 2020, file = {:reed.pdf:PDF}}")
    assert check(HONEST.replace("12%", "92%"), "--deep", "--offline").code == 1


def test_a_typed_citation_finds_its_paper_in_the_library(cli, write, added):
    claim = HONEST.replace("12%", "92%").replace("@reed", "1")
    write(paper_md=f"{claim}\n\n# References\n\n1. Reed A. {REED.title}. Oikos. 2020;3:1-9.\n")
    (sentence,) = cli("check", "paper.md", "--deep", "--offline", "--json").json["sentences"]
    assert sentence["problems"] == ["number_mismatch"]


def test_a_key_that_the_project_uses_for_another_work_lends_no_text(write, added, check):
    write(refs_bib=write_records([WU.model_copy(update={"citekey": "reed"})], "bib"))
    (sentence,) = check(HONEST, "--deep", "--offline").json["sentences"]
    assert (sentence["evidence"], sentence["problems"]) == ([], ["unknown"])


def test_only_the_flag_sends_a_manuscript_to_the_model(check, added, model, monkeypatch):
    server = model()
    assert check(HONEST, "--deep", "--offline").json["judge"] is None
    monkeypatch.setenv("LITLOOP_JUDGE", "model")
    assert "only with --judge model" in check(HONEST, "--deep", "--offline").err
    assert server.requests == []
    assert check(HONEST, "--judge", "model", "--offline").json["sentences"][0]["support"] == "supported"


def test_what_code_found_outlasts_a_failing_judge(check, added, model):
    model().before = lambda role, body: Fail(503)
    outcome = check(HONEST, "--judge", "model", "--offline")
    assert (outcome.code, outcome.json["sentences"][0]["support"]) == (3, "unknown")
    assert check(HONEST.replace("12%", "92%"), "--judge", "model", "--offline").code == 1


@pytest.fixture
def thesis(write):
    write(
        main_tex="\\documentclass{book}\\input{glyphtounicode}\n\\begin{document}\nOne \\cite{wu}.\n"
        "\\include{parts/two}\n\\bibliography{IEEEabrv,refs}\n\\end{document}\n",
        parts__two_tex="% \\cite{gone}\nTwo \\citep{reed,lost}.\n",
    )


@pytest.mark.parametrize(
    "files", [["main.tex"], ["parts/two.tex"], ["parts/two.tex", "refs.bib", "main.tex"]]
)
def test_a_thesis_is_checked_from_any_of_its_files(cli, thesis, world, files):
    world.add(REED, WU)
    outcome = cli("check", *files, "--json")
    assert problems(outcome) == {"reed": [], "wu": [], "lost": ["missing_entry"]}
    assert outcome.json["summary"]["faults"] == 1
    assert "parts/two.tex:2  [lost]" in cli("check", *files).out.replace("\\", "/")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "Name a manuscript"),
        (["gone.md"], "does not exist"),
        (["."], "is a folder"),
        (["named.md"], "Give it with --bib"),
        (["plain.md", "--bib", "gone.bib"], "does not exist"),
        (["plain.md", "--bib", "plain.txt"], "holds no references"),
        (["refs.bib", "--against", "plain.md"], "holds no references"),
        (["plain.md", "--judge", "model"], "needs a model"),
        (["refs.bib", "--fix", "out.docx"], "ends in .bib"),
        (["empty.bib"], "is empty"),
        (["plain.md", "--encoding", "klingon"], "not an encoding"),
    ],
)
def test_bad_input_is_refused_with_the_fix(cli, write, arguments, advice):
    write(
        plain_md="Words.", plain_txt="Words.", empty_bib="", named_md="---\nbibliography: x.bib\n---\nWords."
    )
    outcome = cli("check", "--offline", *arguments)
    assert (outcome.code, advice in outcome.err) == (2, True)


def test_a_file_with_nothing_to_check_says_so(cli, write):
    write(plain_md="Words.")
    assert "nothing was checked" in cli("check", "plain.md").out
