"""The revision that a model proposes, and the consent to apply it."""

import json
import shutil
from datetime import date

import pytest

from tests.support.model_server import Fail, overlap_judge
from tests.updates.story import (
    ASIDE,
    ON_NITROGEN,
    ON_SHADE,
    ON_SNAILS,
    RIVAL,
    SNAILS,
    WU,
    YEAR,
    affected,
    is_empty,
    paper,
)

BUT = f"But shade had no effect on lichen growth on granite in a later study [@{WU}]."
OWNED_UP = ON_SNAILS.replace("spring", "spring, in a paper since retracted")
MENDED = {ON_SHADE: f"{ON_SHADE} {BUT}", ON_SNAILS: OWNED_UP}


def reviser(answer):
    """`answer` gives the replacement for one item."""

    def reply(messages):
        items = json.loads(messages[-1]["content"])["items"]
        return json.dumps({"edits": [{"id": item["id"], "replacement": answer(item)} for item in items]})

    return reply


mender = reviser(lambda item: MENDED[item["sentence"]])


@pytest.fixture
def outdated(reported, world):
    world.add(RIVAL, ASIDE)
    reported.retract(SNAILS)
    return reported


def test_the_revision_waits_for_consent_keeps_the_users_edits_and_passes_the_check(
    outdated, model, cli, tmp_path
):
    server = model(other=mender)
    outdated.edit("Measure more plots.", "I will measure more plots in May.")
    outdated.edit("## References", "## References\n\nAsk Ada for more.")
    before = outdated.files()
    first = outdated.update()
    added = "\n".join(line for line in first["diff"].split("\n") if line.startswith("+"))
    assert (first["applied"], BUT in added, OWNED_UP in added) == (False, True, True)
    assert "--pending --apply" in cli("update").out
    second = outdated.update()
    assert is_empty(second)
    assert (second["diff"], len(server.bodies("other")), outdated.files()) == (first["diff"], 1, before)

    outdated.edit("## Answer", "## Answer\n\nTyped after the proposal.")
    assert outdated.update("--pending", "--apply", "--model", "none")["applied"]
    body, _, references = outdated.text.partition("## References")
    assert all(text in body for text in (BUT, OWNED_UP, ON_NITROGEN, "in May", "Typed after", "4 cited"))
    assert f"## Cost\n\nRevised on {date.today()} by scripted" in body
    assert all(text in references for text in ("Ask Ada", f"**{WU}**", "**Retracted**"))
    for name in ("references.bib", "report.html"):
        assert "does not raise" in outdated.path.with_name(name).read_text(encoding="utf-8")
    alone = shutil.copytree(outdated.path.parent, tmp_path / "alone")
    checked = cli("check", alone / "report.md", "--root", alone, "--offline", "--json")
    assert checked.code == 0
    assert [each["support"] for each in checked.json["sentences"] if WU in each["citekeys"]] == ["supported"]

    last = outdated.update()
    assert is_empty(last)
    assert (last["diff"], last["pending"]["affected_sentences"]) == (None, [])
    assert [work["title"] for work in last["pending"]["new_works"]] == [ASIDE.title]


@pytest.mark.parametrize("agreed", [True, False])
def test_a_person_at_the_terminal_is_asked(outdated, model, cli, monkeypatch, agreed):
    async def ask(question):
        return agreed

    model(other=mender)
    monkeypatch.setattr("litloop.cli.commands.update.ask_at_the_terminal", ask)
    assert f"+{OWNED_UP}" in cli("update").out
    assert (OWNED_UP in outdated.text) == agreed


def test_what_fails_the_check_is_sent_back_twice_and_never_proposed(outdated, model):
    cheats = {
        ON_SHADE: ["Shade is of no help [@nobody2030].", f"Shade cut growth by 73% [@{WU}].", "# Shade"],
        ON_SNAILS: [None, f"{ON_SNAILS} That paper was retracted.", ON_SNAILS.split(" [")[0] + "."],
    }
    server = model(other=reviser(lambda item: cheats[item["sentence"]].pop(0)))
    before = outdated.files()
    result = outdated.update("--apply", code=1)
    assert (result["diff"], result["applied"], outdated.files()) == (None, False, before)
    assert "citation_dropped" in result["affected_sentences"][1]["remark"]
    assert "unknown_citekey" in server.bodies("other")[1]["messages"][-1]["content"]
    assert len(server.bodies("other")) == 3

    server.other = mender
    assert outdated.update("--apply")["applied"]


def test_a_sentence_that_the_user_wrote_is_only_added_to(outdated, model):
    own = "To my mind, shade raised lichen growth on granite [@reed2018shade]."
    outdated.edit(ON_SHADE, own)

    def answer(item):
        return MENDED.get(item["sentence"]) or (f"{own} {BUT}" if "problems" in item else BUT)

    model(other=reviser(answer))
    outdated.update("--apply")
    assert f"{own} {BUT}" in outdated.text


def test_a_proposal_lapses_when_its_sentence_is_edited(outdated, model):
    model(other=mender)
    outdated.update()
    outdated.edit("by 12%", "a little")
    result = outdated.update("--pending", "--apply")
    assert (OWNED_UP in outdated.text, BUT in outdated.text, result["applied"]) == (True, False, True)
    assert list(affected(outdated.update("--pending")["pending"]).values()) == [[WU]]


def test_rows_items_and_marks_in_a_file_saved_on_windows(story, world, model):
    row = f"Shade | {ON_SHADE}"
    story.write(f"| Factor | Finding |\n| --- | --- |\n| {row} |\n\n- {ON_SNAILS}\n- {ON_NITROGEN}")
    story.edit(ON_SNAILS, f"{ON_SNAILS} **[⚠ unsupported]**")
    story.edit(ON_SHADE, f"{ON_SHADE} **[⚠ unsupported]**")
    story.path.write_bytes(story.text.replace("\n", "\r\n").encode("utf-8-sig"))
    world.add(RIVAL)
    story.retract(SNAILS)
    wider = f"| Shade | {ON_SHADE} {BUT} |"
    answers = {row: [f"{row} | {BUT}", wider], ON_SNAILS: [""]}
    model(other=reviser(lambda item: answers[item["sentence"]].pop(0)))
    story.update("--apply")
    saved = story.path.read_bytes().decode()
    assert f"{wider}\r\n\r\n- {ON_NITROGEN}\r\n" in saved.replace(" **[⚠ unsupported]**", "", 1) != saved
    assert (saved[0], saved.count("\n"), "lindgren" in saved) == ("\ufeff", saved.count("\r\n"), False)


def test_the_judge_finds_a_contradiction_in_other_words(reported, world, model):
    text = "Excluding slugs and snails left lichen thalli unchanged."
    world.add(paper("Mora", YEAR, "Herbivores spare crustose thalli of alpine screes", text))
    assert affected(reported.update()) == {}

    def judge(sentence, passages):
        return (
            "contradicted" if "snails" in sentence and text in passages else overlap_judge(sentence, passages)
        )

    model(other=reviser(lambda item: None), judge=judge)
    result = reported.update()
    (sentence,) = result["pending"]["affected_sentences"]
    assert (sentence["text"], sentence["causes"][0]["contradicts"], result["diff"]) == (ON_SNAILS, True, None)


@pytest.mark.parametrize(("reply", "code"), [(Fail(503), 3), ("I would rather not.", 1)])
def test_a_model_that_fails_loses_no_finding(outdated, model, reply, code):
    model(other=lambda messages: reply)
    result = outdated.update("--apply", code=code)
    assert (list(affected(result)), result["applied"]) == ([ON_SHADE, ON_SNAILS], False)
