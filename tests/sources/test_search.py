import json
import subprocess
import sys
import zlib

import pytest

from litloop.errors import InputError
from litloop.library.discovery import Discovery
from litloop.project.ledger.works import Origin
from litloop.project.settings import cache_folder
from tests.support.services.samples import made_up, many

SEARCHABLE = ["scopus", "openalex", "crossref", "datacite", "arxiv", "europepmc", "pubmed", "semanticscholar"]


def statuses(result):
    return {name: outcome["status"] for name, outcome in result["sources"].items()}


def dois(result):
    return {work["doi"] for work in result["works"]}


@pytest.fixture
def shelved(project, work):
    project.ledger.works.store([work], Origin("import", "mine.bib"))


def test_without_library_or_key_the_open_literature_is_searched(cli, world, project):
    world.add(*many(3), made_up(9, "basalt"))
    (result,) = cli("search", "What limits lichen?", "--json").json
    assert statuses(result) == {"openalex": "ok", "europepmc": "ok"}
    assert sorted(work["doi"] for work in result["works"]) == [work.doi for work in many(3)]
    assert "lichen cover" in result["works"][0]["passages"][0]["text"]
    assert result["sources"]["openalex"]["budget"] == "990 of 1,000 credits left today"
    assert project.ledger.works.library() == []


def test_the_library_and_scopus_join_by_themselves(cli, world, scopus_key, shelved):
    world.add(made_up(1))
    (result,) = cli("search", "lichen", "--json").json
    assert list(result["sources"]) == ["library", "scopus", "openalex", "europepmc"]
    assert dois(result) == {None, made_up(1).doi}


@pytest.mark.parametrize("source", SEARCHABLE)
def test_every_service_pages_and_keeps_to_the_years(cli, world, scopus_key, source):
    works = [made_up(n, arxiv=f"2001.{n:05}", doi=f"10.48550/arxiv.2001.{n:05}") for n in range(150)]
    world.add(*works, to=[source])
    (result,) = cli("search", "lichen", "--source", source, "--count", 120, "--json").json
    assert (len(dois(result)), result["sources"][source]["total"]) == (120, 150)
    (result,) = cli(
        "search", "lichen year:2003-", "--to-year", 2004, "--source", source, "--count", 200, "--json"
    ).json
    if source == "datacite":
        assert result["sources"][source]["sent"] == "(lichen) AND publicationYear:[2003 TO 2004]"
    else:
        assert {work["year"] for work in result["works"]} == {2003, 2004}


@pytest.mark.parametrize("source", SEARCHABLE)
def test_nothing_found_is_empty_and_an_outage_is_not(cli, world, scopus_key, source):
    nothing = cli("search", "lichen", "--source", source, "--json")
    assert (nothing.code, statuses(nothing.json[0])) == (0, {source: "empty"})
    world[source].fail(503, "<html><title>Down</title></html>")
    outage = cli("search", "basalt", "--source", source)
    assert outage.code == 3
    assert "No source answered" in outage.out and "503" in outage.out and "Nothing found" not in outage.out


def test_a_repeated_search_makes_no_request_unless_fresh(cli, world, scopus_key):
    world.add(*many(30))
    arguments = ["search", "lichen", "cover", "--json", *(f"--source={name}" for name in SEARCHABLE)]
    first = cli(*arguments).json
    asked = len(world.requests)
    assert [dois(result) for result in cli(*arguments).json] == [dois(result) for result in first]
    assert len(world.requests) == asked
    cli(*arguments, "--fresh")
    assert len(world.requests) > asked


@pytest.mark.parametrize(
    ("failure", "status"),
    [
        ((500,), "unreachable"),
        ((200, "<html>Sign in to the campus network</html>"), "unreachable"),
        ((429,), "unreachable"),
        ((429, "", {"Retry-After": 13 * 3600}), "out_of_budget"),
        ((401,), "not_entitled"),
        ((400, {"message": "no such field"}), "rejected"),
    ],
)
def test_the_others_arrive_when_one_source_fails(cli, world, failure, status):
    world.add(made_up(1))
    world["openalex"].fail(*failure)
    outcome = cli("search", "lichen", "--json")
    assert outcome.code == 0
    assert statuses(outcome.json[0]) == {"openalex": status, "europepmc": "ok", "crossref": "ok"}
    assert "OpenAlex" in outcome.json[0]["sources"]["openalex"]["detail"]
    assert dois(outcome.json[0]) == {made_up(1).doi}


def test_a_silent_source_is_given_up_once_for_all_queries(cli, world, monkeypatch):
    monkeypatch.setenv("LITLOOP_REQUEST_TIMEOUT", "1")
    world.add(made_up(1))
    world["arxiv"].delay = 60
    results = cli("search", "lichen", "cover", "sites", "--source=arxiv", "--source=openalex", "--json").json
    assert [statuses(result) for result in results] == [{"arxiv": "unreachable", "openalex": "ok"}] * 3
    assert len(world["arxiv"].requests) == 2


def test_a_failure_on_a_later_page_keeps_the_first(cli, world):
    world.add(*many(150))
    world["openalex"].credits = 10
    (result,) = cli("search", "lichen", "--source=openalex", "--count=150", "--json").json
    assert len(result["works"]) == 100
    assert result["sources"]["openalex"]["partial"] and "spent" in result["sources"]["openalex"]["detail"]


def test_a_plain_scopus_key_finds_and_openalex_completes(cli, world, scopus_key):
    world.add(*many(20))
    (result,) = cli("search", "lichen", "--source=scopus", "--count=20", "--json").json
    assert all(work["abstract"] and len(work["authors"]) == 2 for work in result["works"])
    assert len(result["works"]) == 20 and len(world["openalex"].requests) == 1
    cli("search", "cover", "--source=scopus")
    assert [asked.params["view"] for asked in world["scopus"].requests] == [
        "COMPLETE",
        "STANDARD",
        "STANDARD",
    ]


def test_a_subscription_needs_no_completion(cli, world, scopus_key):
    world.add(*many(3))
    world["scopus"].views = ("COMPLETE",)
    (result,) = cli("search", "lichen", "--source=scopus", "--json").json
    assert all(work["abstract"] for work in result["works"]) and not world["openalex"].requests


def test_another_papers_abstract_under_the_right_doi_is_not_taken(cli, world, scopus_key):
    world.add(made_up(1), to=["scopus"])
    world.add(made_up(2, "basalt", doi=made_up(1).doi), to=["openalex"])
    (result,) = cli("search", "lichen", "--source=scopus", "--json").json
    assert [(work["title"], work["abstract"]) for work in result["works"]] == [(made_up(1).title, None)]


def test_scopus_without_a_key_says_how_to_set_one(cli, world):
    outcome = cli("search", "lichen", "--source=scopus", "--json")
    assert outcome.code == 3 and not world.requests
    assert "SCOPUS_API_KEY" in outcome.json[0]["sources"]["scopus"]["detail"]


def test_a_raw_query_reaches_scopus_untouched(cli, world, scopus_key):
    raw = 'TITLE({C++ & co.}) AND ("a b" OR (c W/3 d*)) AND PUBYEAR > 2019 AND AUTH(Müller) #%+'
    (result,) = cli("search", raw, "--raw", "--to-year=2024", "--json").json
    assert (
        {asked.params["query"] for asked in world.requests} == {raw} == {result["sources"]["scopus"]["sent"]}
    )


def test_a_raw_query_without_scopus_is_read_as_a_plain_one(cli, world):
    (result,) = cli("search", 'TITLE-ABS-KEY("rock lichen") AND PUBYEAR > 2019', "--raw", "--json").json
    assert result["sources"]["openalex"]["sent"] == '"rock lichen"'
    assert "from_publication_date:2020" in world["openalex"].requests[0].params["filter"]


def test_a_long_question_that_nothing_matches_whole_is_loosened(cli, world):
    world.add(made_up(1))
    world["openalex"].reply({"meta": {"count": 0}, "results": []}, times=1)
    (result,) = cli(
        "search", "How does altitude shape alpine lichen cover?", "--source=openalex", "--json"
    ).json
    assert result["sources"]["openalex"]["sent"] == "altitude OR shape OR alpine OR lichen OR cover"
    assert result["works"]


def test_openalex_widens_a_scope_that_it_refuses(cli, world):
    world.add(made_up(1))
    world["openalex"].fail(400, when=lambda asked: "search" not in asked.params)
    (result,) = cli("search", "lichen OR moss", "--source=openalex", "--json").json
    assert result["works"] and "full texts" in result["sources"]["openalex"]["detail"]


def test_no_key_is_kept_or_shown(cli, world, scopus_key, monkeypatch, tmp_path, caplog):
    keys = {name: f"{name}-0123456789" for name in ("OPENALEX_API_KEY", "PUBMED_API_KEY", "SCOPUS_INSTTOKEN")}
    for name, key in keys.items():
        monkeypatch.setenv(name, key)
    caplog.set_level("DEBUG")
    world.add(made_up(1))
    world["pubmed"].fail(400, {"error": f"API key {keys['PUBMED_API_KEY']} invalid"})
    outcome = cli("search", "lichen", "--source=scopus,openalex,pubmed", "--json")
    assert world["pubmed"].requests[0].params["api_key"] == keys["PUBMED_API_KEY"]
    assert world["scopus"].requests[0].headers["X-ELS-Insttoken"] == keys["SCOPUS_INSTTOKEN"]
    cached = [zlib.decompress(path.read_bytes()) for path in cache_folder().glob("replies-*/*")]
    assert any(b"apiKey=[key]" in body for body in cached)
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    kept = b"".join([*cached, *files, (outcome.out + outcome.err + caplog.text).encode()])
    assert not [key for key in (scopus_key, *keys.values()) if key.encode() in kept]


def test_queries_come_from_a_file_and_results_go_to_one(cli, world, root):
    (root / "queries.txt").write_bytes("\ufefflichen\r\n\r\n地衣 生长\r\n".encode())
    assert cli("search", "basalt", "--queries=queries.txt", "--out=found.json").code == 0
    results = json.loads((root / "found.json").read_text(encoding="utf-8"))
    assert [result["query"] for result in results] == ["basalt", "lichen", "地衣 生长"]
    assert "English" in results[2]["notes"][-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to search"),
        ([" "], "empty"),
        (["x", "--source=scholar"], "no source 'scholar'"),
        (["x", "--count=0"], "Ask for 1"),
        (["x", "--from-year=2024", "--to-year=2020"], "wrong order"),
        (["x", "--from-year=24"], "four digits"),
        (["x", "--offline", "--source=openalex"], "offline"),
        (["--queries=missing.txt"], "missing.txt"),
        (["NOT lichen", "--source=openalex"], "no word or phrase"),
    ],
)
def test_bad_arguments_are_explained(cli, world, arguments, cause):
    outcome = cli("search", *arguments)
    assert outcome.code == 2 and cause in outcome.err and not world.requests


@pytest.mark.anyio
async def test_each_search_is_logged_under_its_scope(world, project):
    world.add(*many(12))
    async with Discovery(project, ["openalex"], scope="run") as discovery:
        (result,) = await discovery.within("miner").search(["lichen"], count=5, to_year=2020, against="c1")
        assert discovery.scope == "run"
    (logged,) = project.ledger.searches.of("miner")
    assert (logged.query, logged.against, logged.to_year) == ("lichen", "c1", 2020)
    assert (logged.sources["openalex"].total, logged.sources["openalex"].fetched) == (12, 5)
    assert logged.citekeys == [hit.work.citekey for hit in result.hits]


@pytest.mark.anyio
async def test_with_only_the_library_nothing_leaves_the_machine(world, project, shelved, work):
    async with Discovery(project, ["library"]) as discovery:
        assert (await discovery.search(["lichen"]))[0].hits
        assert (await discovery.lookup(work.title)).hits[0].work.citekey == work.citekey
        for call in (
            discovery.lookup("10.5555/elsewhere"),
            discovery.trace(work.citekey, "cited_by"),
            discovery.fetch([work.citekey]),
            discovery.enrich(["10.5555/elsewhere"]),
            discovery.web_search("lichen"),
            discovery.read_page(world.serve("/page", "text")),
        ):
            with pytest.raises(InputError, match="only the library"):
                await call
    assert not world.requests


def test_an_offline_search_does_not_even_import_http(shelved):
    script = "from litloop.cli.main import main; import sys; main(['search', 'lichen', '--offline'])\n"
    script += "print([name for name in sys.modules if name.startswith(('httpx', 'litloop.sources.http'))])"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "reed2020" in output and output.endswith("[]\n")


@pytest.mark.parametrize("out", ["research/ledger.sqlite", "research/study.json", ".", "queries.txt"])
def test_out_harms_neither_the_project_nor_the_input(cli, world, root, out):
    (root / "queries.txt").write_text("lichen\n")
    outcome = cli("search", "--queries", "queries.txt", "--out", out)
    assert (outcome.code, "--out" in outcome.err, world.requests) == (2, True, [])


@pytest.mark.parametrize("filler", [" ".join(f"word{n}" for n in range(2000)), "地衣在岩石上生长" * 900])
def test_a_pasted_text_is_cut_to_what_the_services_take(cli, world, filler):
    world.add(made_up(1))
    (result,) = cli("search", f"lichen {filler}", "--json").json
    assert (len(result["works"]), "first keywords" in result["notes"][0]) == (1, True)
    assert len(result["sources"]["openalex"]["sent"]) <= 1500


def test_habits_from_elsewhere(cli, world):
    assert "Write NOT snail" in cli("search", "lichen -snail", "--source", "Europe PMC").out
    assert "NOT" not in cli("search", "lichen at -20 degrees, pre- and post-frost").out
    assert cli("search", "lichen year:2025-2030", "--to-year", 2020).code == 2
