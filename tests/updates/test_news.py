"""What an update finds, without a model."""

import json
import shutil

import pytest

from litloop.library.formats import write_records
from litloop.works.citekeys import suggest_citekey
from litloop.works.record import Notice
from tests.support import loops
from tests.support.services.samples import made_up, many
from tests.updates.story import (
    ASIDE,
    CITED,
    NITROGEN,
    ON_NITROGEN,
    ON_SHADE,
    ON_SNAILS,
    QUESTION,
    RETRACTION,
    RIVAL,
    SHADE,
    SNAILS,
    WU,
    YEAR,
    affected,
    is_empty,
    keys,
    paper,
)


def test_exactly_the_affected_sentences_are_named_and_only_once(reported, world):
    assert is_empty(reported.update())
    before = reported.files()
    world.add(RIVAL, ASIDE)
    reported.retract(SNAILS)

    first = reported.update()
    assert keys(first["new_works"]) == [WU, f"haddad{YEAR}lichen"]
    (changed,) = first["changed_works"]
    assert (changed["citekey"], changed["retracted"]) == ("lindgren2020snails", True)
    assert changed["changes"] == [{"kind": "retraction", "doi": RETRACTION.doi, "date": ""}]
    assert affected(first) == {ON_SHADE: [WU], ON_SNAILS: ["lindgren2020snails"]}
    shade = first["affected_sentences"][0]
    assert ON_SHADE in reported.text.split("\n")[shade["line"] - 1]
    assert shade["causes"][0]["passage"] == "Shade had no effect on lichen growth on granite."

    second = reported.update()
    assert is_empty(second)
    assert affected(second["pending"]) == affected(first)
    assert keys(second["pending"]["new_works"]) == keys(first["new_works"])
    assert reported.files() == before


def test_people_read_the_same_and_can_dismiss_it(reported, world, cli):
    world.add(RIVAL)
    reported.retract(SNAILS)
    first = cli("update").out
    assert all(
        part in first for part in (ON_SHADE, "lindgren2020snails was retracted", "had no effect", "--model")
    )
    assert ON_NITROGEN not in first
    assert "Nothing new.\n\nFound earlier, and still open" in cli("update").out
    asked = len(world.requests)
    assert "now closed" in cli("update", "--pending", "--dismiss").out
    assert len(world.requests) == asked
    assert cli("update").out.endswith("Nothing new.\n")


def test_the_report_is_read_with_the_users_edits(reported, world):
    own = "In our own plots, too, shade raises lichen growth on granite."
    reported.edit(ON_SHADE, "Little is settled.")
    reported.edit("Measure more plots.", f"{own} Snails matter as well [@lindgren2020snails].")
    world.add(RIVAL)
    reported.retract(SNAILS)
    mine = "Snails matter as well [@lindgren2020snails]."
    assert affected(reported.update()) == {
        ON_SNAILS: ["lindgren2020snails"],
        own: [WU],
        mine: ["lindgren2020snails"],
    }

    reported.edit(ON_SNAILS, "A retracted study blamed snails [@lindgren2020snails].")
    reported.edit(mine, f"But see [@{WU}]. Snails matter a lot [@lindgren2020snails].")
    pending = reported.update("--pending")["pending"]
    assert affected(pending) == {"Snails matter a lot [@lindgren2020snails].": ["lindgren2020snails"]}
    assert pending["new_works"] == []


def test_what_was_there_before_is_not_new_and_a_paper_that_ranks_low_is(story, world):
    world.add(*many(40, abstract="The lichen growth here.", year=YEAR - 3), to=["openalex"])
    world.add(
        *(made_up(n, abstract="Its lichen growth.", year=YEAR) for n in range(50, 80)), to=["europepmc"]
    )
    story.write()
    assert is_empty(story.update())
    world.add(RIVAL, to=["openalex"])
    assert keys(story.update()["new_works"]) == [WU]


def test_a_paper_that_was_indexed_late_or_found_by_another_run_is_new(reported, world, cli):
    world.add(RIVAL.model_copy(update={"year": 2015}))
    cli("search", "shade granite")
    assert affected(reported.update()) == {ON_SHADE: ["wu2015shade"]}


def test_citing_works_are_traced_but_not_those_from_before(reported, world):
    recent = paper("Sato", YEAR, "Snail grazing revisited", "Snails spare the young lobes.")
    old = paper("Ames", 2021, "Molluscs of walls", "A checklist.")
    world.add(recent, old)
    world.citations += [(recent, SNAILS), (old, SNAILS)]
    result = reported.update()
    assert [(work["citekey"], work["cites"]) for work in result["new_works"]] == [
        (f"sato{YEAR}snail", ["lindgren2020snails"])
    ]
    assert list(affected(result)) == [ON_SNAILS]


def test_each_notice_is_told_once_and_is_no_new_work(reported, world):
    notices = [Notice(kind="correction", doi="10.5555/fix.1"), Notice(kind="concern", doi="10.5555/doubt")]
    world.add(paper("Editors", YEAR, "Correction to: Nitrogen and lichen growth", "", doi="10.5555/fix.1"))
    reported.change(NITROGEN, notices=notices[:1])
    first = reported.update()
    assert (first["new_works"], affected(first)) == ([], {ON_NITROGEN: ["okafor2019nitrogen"]})
    reported.change(NITROGEN, notices=notices)
    (changed,) = reported.update()["changed_works"]
    assert [change["kind"] for change in changed["changes"]] == ["concern"]


@pytest.mark.parametrize("service", ["crossref", "openalex"])
def test_either_service_may_know_of_a_retraction(reported, service):
    reported.change(SHADE, only=[service], retracted=True)
    assert affected(reported.update()) == {ON_SHADE: ["reed2018shade"]}


def test_a_withdrawn_paper_that_has_lost_its_title(reported):
    reported.change(SHADE, retracted=True, title="Statement of removal", abstract="", authors=())
    result = reported.update()
    assert (result["new_works"], affected(result)) == ([], {ON_SHADE: ["reed2018shade"]})


def test_a_retraction_that_another_command_stored_is_still_news_to_the_report(reported, cli):
    reported.retract(SHADE)
    cli("enrich", SHADE.doi, "--fresh")
    assert keys(reported.update()["changed_works"]) == ["reed2018shade"]


@pytest.mark.parametrize("linked", [True, False])
def test_a_preprint_that_has_been_published(story, world, linked):
    text = "Fog doubled lichen growth on cliffs"
    preprint = paper(
        "Tanaka", 2024, f"{text} of Hokkaido", f"{text}.", doi="10.1101/2024.1", kind="article", venue=""
    )
    world.add(preprint)
    story.write(f"{ON_SHADE} {text} [@tanaka2024fog].")
    world.add(paper("Tanaka", YEAR, preprint.title, preprint.abstract), to=["crossref"])
    story.change(preprint, published_doi="10.5555/tanaka" if linked else None)
    result = story.update()
    (changed,) = result["changed_works"]
    assert (changed["published_as"], changed["changes"][0]["doi"]) == (f"tanaka{YEAR}fog", "10.5555/tanaka")
    assert (result["new_works"], affected(result)) == ([], {f"{text} [@tanaka2024fog].": ["tanaka2024fog"]})


def test_an_outage_never_reads_as_nothing_new(reported, world, cli):
    services = ("openalex", "europepmc", "crossref", "doi", "datacite", "semanticscholar")
    world.add(RIVAL)
    for name in services:
        world[name].fail(503)
    outcome = cli("update")
    assert (outcome.code, "Nothing new" in outcome.out, "is not known" in outcome.out) == (3, False, True)
    assert reported.update("--offline", code=3)["gaps"][0]["status"] == "offline"
    for name in services:
        world[name].script.clear()
    assert keys(reported.update()["new_works"]) == [WU]


@pytest.mark.parametrize(
    ("service", "when", "what"),
    [
        ("crossref", "", "retractions"),
        ("europepmc", "lichen", "the search"),
        ("openalex", "cites", "the works that cite"),
    ],
)
def test_one_source_down_is_named_and_the_rest_arrives(reported, world, service, when, what):
    world.add(RIVAL)
    world[service].fail(500, when=lambda asked: when in asked.target)
    result = reported.update(code=1)
    assert (result["status"], keys(result["new_works"])) == ("partial", [WU])
    assert any(gap["source"] == service and gap["what"].startswith(what) for gap in result["gaps"])


def test_searches_that_a_spent_budget_cut_off_go_first_next_time(story, world):
    queries = [f"lichen {word}" for word in "growth rock wall bark roof soil sand peat".split()]  # noqa: SIM905
    story.write(queries=queries, options=["--source", "openalex"])
    answered = set()
    for _ in range(3):
        world["openalex"].credits = 45
        missed = {gap["what"] for gap in story.update(code=1)["gaps"]}
        answered |= {query for query in queries if f"the search “{query}”" not in missed}
    assert answered == set(queries)


def test_a_library_run_finds_added_papers_and_asks_nobody(story, world, tmp_path):
    moss = paper("Berg", YEAR, "Moss carpets of bogs", "Sphagnum holds water for its growth.")
    for name, works in {"old.bib": CITED, "new.bib": [RIVAL, moss]}.items():
        keyed = [work.model_copy(update={"citekey": suggest_citekey(work)}) for work in works]
        (tmp_path / name).write_text(write_records(keyed, "bib"), encoding="utf-8")
    story.write(options=["--library", tmp_path / "old.bib"])
    assert is_empty(story.update())
    story.retract(SNAILS)
    result = story.update("--library", tmp_path / "new.bib")
    assert (keys(result["new_works"]), affected(result)) == ([WU], {ON_SHADE: [WU]})
    assert is_empty(story.update("--offline"))
    assert world.requests == []
    assert affected(story.update("--online")) == {ON_SNAILS: ["lindgren2020snails"]}


def test_an_evidence_brief(story, world, cli):
    cli("ask", "lichen growth")
    world.add(RIVAL, ASIDE)
    story.retract(SNAILS)
    named = {tuple(each["citekeys"]): keys(each["causes"]) for each in story.update()["affected_sentences"]}
    assert named == {("reed2018shade",): [WU], ("lindgren2020snails",): ["lindgren2020snails"]}


def test_a_chinese_report_on_english_papers(story, world):
    shade, nitrogen = (
        "遮荫使花岗岩上的地衣生长提高了12% [@reed2018shade]。",
        "氮沉降减缓了地衣生长 [@okafor2019nitrogen]。",
    )
    chinese = paper("Li", YEAR, "氮沉降并未减缓地衣生长", "我们发现氮沉降对地衣生长没有影响。")
    story.write(shade + nitrogen, "什么因素影响地衣生长？")
    world.add(RIVAL, ASIDE, chinese)
    world.citations.append((chinese, SHADE))
    assert affected(story.update("地衣")) == {shade: [WU], nitrogen: [suggest_citekey(chinese)]}


def test_a_copy_that_came_without_its_ledger(reported, world, tmp_path):
    copy = shutil.copytree(
        reported.root, tmp_path / "copy", ignore=shutil.ignore_patterns("ledger*", "cache")
    )
    world.add(RIVAL)
    reported.retract(SNAILS)
    result = reported.update("--root", copy)
    assert (keys(result["new_works"]), affected(result)) == (
        [WU],
        {ON_SHADE: [WU], ON_SNAILS: ["lindgren2020snails"]},
    )
    assert is_empty(reported.update("--root", copy))


def test_a_survey_by_its_topic_with_bare_keys(story, world, cli, root, model):
    loops.stock(root)
    desk = loops.Desk(cli, root)
    assert cli("survey-report", loops.TOPIC, "--force", "--no-agent", "--json").code == 0
    desk.id = cli("loop", "list", "--json").json[0]["id"]
    desk.tool("search", queries=["lichen growth"])
    folder = root / "knowledge" / "surveys" / "lichen-growth"
    report = loops.HONEST["survey-report"]["report.md"].replace("[@basalt2002]", "basalt2002")
    (folder / "report.md").write_text(report, encoding="utf-8")
    for step in range(3):
        desk.loop("note", f"step {step}")
    assert desk.loop("close").json["missing"] == []
    world.add(
        paper("Basalt", 2002, "Growth of crustose lichens on basalt", "", retracted=True, venue=""), ASIDE
    )
    result = story.update("Lichen Growth")
    assert keys(result["new_works"]) == [f"haddad{YEAR}lichen"]
    assert affected(result) == {f"{loops.finding(1)} | basalt2002": ["basalt2002"]}

    row = f"| {loops.finding(1)} (retracted) | [@basalt2002] |"
    model(other=lambda messages: json.dumps({"id": 1, "replacement": row}))
    assert story.update("lichen-growth", "--apply")["applied"]
    assert row in (folder / "report.md").read_text(encoding="utf-8")
    assert cli("check", folder / "report.md", "--offline").code == 0


def test_which_report_is_meant(story, cli):
    assert (cli("update").code, "no report" in cli("update").err) == (2, True)
    story.write()
    first, path = story.run, story.path
    story.write(question="Do snails eat lichens?")
    assert story.update()["id"] == story.run
    assert {story.update(name, "--pending")["id"] for name in (first, QUESTION, "governs", path)} == {first}
    for arguments in (["basalt"], [""], ["--online", "--offline"]):
        assert cli("update", *arguments).code == 2
    path.unlink()
    assert "no report" in cli("update", first).err
