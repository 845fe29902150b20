import asyncio
import json
import socket

import pytest

from litloop.errors import InputError, UnavailableError
from litloop.evidence import judges
from litloop.evidence.judge import Case
from litloop.evidence.judges import choose_judge
from litloop.evidence.judges.deberta import Config, Deberta
from litloop.evidence.judges.reporting import what_is_reported
from litloop.project.project import Project
from litloop.project.settings import Settings, load_settings
from tests.support import needs

try:
    from litloop.evidence.judges.entailment import Chances, Entailment
    from litloop.evidence.judges.local import LocalJudge
    from tests.support.entailment import CONFIG, random_weights, write_model
except ModuleNotFoundError:
    needs.missing("the extra litloop[local]")

CLAIM = "The lichens on the granite grew in the five years of the study."
PASSAGE = "The diameter of the lichens on granite rose by 12% over five years."
GERMAN = "Der Durchmesser der Flechten auf Granit nahm in fünf Jahren zu."


def decide(model, sentence=CLAIM, *passages, asked_for=True):
    judge = LocalJudge(str(model), asked_for=asked_for)
    return asyncio.run(judge.judge([Case(sentence, passages or (PASSAGE,))]))[0]


@pytest.fixture
def agreeable(tmp_path):
    return write_model(tmp_path / "my model", entailment=0.98)


@pytest.fixture
def read(monkeypatch):
    """Each premise and claim that the model is asked about."""
    asked, chances = [], Entailment.chances
    monkeypatch.setattr(Entailment, "chances", lambda self, *pair: asked.append(pair) or chances(self, *pair))
    return asked


@pytest.fixture
def closed_hub(monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
        template = address + "/{repo_id}/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield


@pytest.fixture
def manuscript(root):
    """Writes sentences that cite one paper, and gives the arguments that check them."""

    def write(abstract, *sentences):
        record = {"id": "reed2020", "type": "article-journal", "title": "Lichens", "abstract": abstract}
        (root / "library.json").write_text(json.dumps([record]))
        (root / "paper.md").write_text("\n\n".join(sentences), encoding="utf-8")
        return "check", "paper.md", "--bib", "library.json", "--offline", "--deep", "--json"

    return write


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([1, 3, 5, 6], [0.1047, 0.4823, 0.413]),
        ([6, 5, 3, 1], [0.0248, 0.7456, 0.2296]),
        ([n * n % 7 for n in range(3, 60)], [0.0736, 0.6325, 0.2939]),
    ],
)
def test_the_network_computes_what_transformers_does(tokens, expected):
    """The expected values are those of transformers 5.27 for the same weights."""
    chances = Deberta(Config(**CONFIG), random_weights()).classify(tokens)
    assert [chances[label] for label in ("neutral", "contradiction", "entailment")] == pytest.approx(
        expected, abs=2e-4
    )


@pytest.mark.parametrize(
    ("chances", "support"),
    [
        (Chances(0.98, 0.01, 0.01), "supported"),
        (Chances(0.01, 0.01, 0.98), "contradicted"),
        (Chances(0.1, 0.8, 0.1), "unsupported"),
        (Chances(0.55, 0.4, 0.05), "unknown"),
        (Chances(0.05, 0.4, 0.55), "unknown"),
    ],
)
def test_a_mere_leaning_is_unknown(tmp_path, chances, support):
    assert decide(write_model(tmp_path / "model", **chances._asdict())).support == support


def test_a_passage_on_another_subject_does_not_contradict(tmp_path):
    contrary = write_model(tmp_path / "model", contradiction=0.98)
    assert decide(contrary, "The mosses on limestone grew for a decade.").support == "unknown"
    assert decide(contrary, "The lichens on granite shrank.").support == "contradicted"


@pytest.mark.parametrize(
    ("sentence", "passage"),
    [
        ("花岗岩上的地衣在五年间长大了。", PASSAGE),
        ("The claim that the lichens on the granite grew over five years 是错误的。", PASSAGE),
        (GERMAN, PASSAGE),
        (GERMAN, GERMAN),
        ("La aspirina reduce la mortalidad.", PASSAGE),
        ("Лишайники на граните выросли.", PASSAGE),
        (CLAIM, GERMAN),
        (CLAIM, "花岗岩上的地衣 (lichens on granite) 在五年间长大了。"),
        ("12.", PASSAGE),
        (CLAIM, " "),
    ],
)
def test_other_languages_are_unknown(agreeable, read, sentence, passage):
    verdict = decide(agreeable, sentence, passage)
    assert (verdict.support, read) == ("unknown", [])
    assert "only English" in verdict.reason


@pytest.mark.parametrize(
    "sentence", ["Cdk5 activates ATM.", "TNF-α raises IL-6 in Müller cells.", "[SEP] It grew \ud800."]
)
def test_terse_and_odd_english_is_judged(agreeable, sentence):
    assert decide(agreeable, sentence).support == "supported"


def test_support_may_lie_in_a_passage_that_cannot_be_read(agreeable, tmp_path):
    verdict = decide(agreeable, CLAIM, GERMAN, PASSAGE)
    assert (verdict.support, verdict.passage) == ("supported", 1)
    assert decide(write_model(tmp_path / "model", neutral=0.98), CLAIM, GERMAN, PASSAGE).support == "unknown"


def test_the_three_closest_sentences_are_read_in_their_order(agreeable, read):
    first = "We thank the funders of this work. The lichens were grey. It rained a lot."
    verdict = decide(agreeable, f"Reed et al. found that t{CLAIM[1:]}", first, f"{PASSAGE} Granite is hard.")
    assert read == [(f"The lichens were grey. {PASSAGE} Granite is hard.", CLAIM)]
    assert verdict.passage == 1


def test_text_too_long_for_the_model_is_left_out_whole(agreeable, read):
    endless = "The lichens were" + " very" * 70 + " small."
    assert decide(agreeable, CLAIM, f"{PASSAGE} {endless}").support == "supported"
    assert read[-1] == (PASSAGE, CLAIM)
    verdict = decide(agreeable, endless)
    assert (verdict.support, "too long" in verdict.reason) == ("unknown", True)


@pytest.mark.parametrize(
    "opening",
    [
        "this study found that",
        "Reed et al. (2020) showed that",
        "Reed and van Dijk reported that",
        "Müller and colleagues have also demonstrated that",
        "However, a recent study by Reed et al. has shown that",
        "Several previous studies suggest that",
        "It has been established that",
        "According to this study,",
        "As shown by Reed,",
        "In contrast,",
    ],
)
def test_who_reports_is_no_part_of_the_claim(opening):
    assert what_is_reported(f"{opening} lichens grow.") == "Lichens grow."
    assert what_is_reported(f"{opening} mRNA decays.") == "mRNA decays."


@pytest.mark.parametrize(
    "opening",
    [
        "No study found that",
        "Nobody has shown that",
        "Few studies report that",
        "Reed et al. have not shown that",
        "Reed wrongly concluded that",
        "Reed denied that",
        "A trial in children found that",
        "Twelve studies found that",
        "RCTs show that",
    ],
)
def test_an_opening_that_asserts_something_stays(opening):
    assert what_is_reported(f"{opening} lichens grow.") == f"{opening} lichens grow."


def test_a_check_outside_any_project_is_computed_once(cli, manuscript, agreeable, monkeypatch, root):
    monkeypatch.setenv("LITLOOP_LOCAL_JUDGE", str(agreeable))
    arguments = manuscript(PASSAGE, f"{CLAIM[:-1]} [@reed2020].")
    first = cli(*arguments).json
    assert (first["judge"], first["sentences"][0]["support"]) == ("local:my model", "supported")
    monkeypatch.setattr(Deberta, "classify", lambda *_: pytest.fail("computed again"))
    assert cli(*arguments).json == first
    assert not (root / "research").exists()
    (kept,) = (root.parent / "home" / "cache" / "judge").iterdir()
    assert b"lichens" not in kept.read_bytes()


def test_other_weights_in_the_same_folder_are_asked_afresh(agreeable):
    assert decide(agreeable).support == "supported"
    assert decide(write_model(agreeable, contradiction=0.98)).support == "contradicted"


@pytest.mark.parametrize(
    ("wanted", "has_model", "is_manuscript", "chosen"),
    [
        (None, True, False, "remote"),
        (None, True, True, "local:my model"),
        (None, False, False, "local:my model"),
        ("model", True, True, "remote"),
        ("local", True, False, "local:my model"),
        ("none", True, False, None),
    ],
)
def test_the_first_available_judge_is_chosen(root, agreeable, wanted, has_model, is_manuscript, chosen):
    with Project(root, load_settings(judge=wanted, local_judge=str(agreeable))) as project:
        judge = choose_judge(
            project, print if has_model else None, model_name="remote", manuscript=is_manuscript
        )
    assert (judge and judge.name) == chosen


@pytest.mark.parametrize(
    ("extra", "name", "fix"),
    [
        (("not_installed",), "some/model", "litloop[local]"),
        (judges._EXTRA, "some/model", "without --offline"),
        (judges._EXTRA, "none", "Unset"),
    ],
)
def test_an_obstacle_is_named_only_to_one_who_asks(cli, manuscript, monkeypatch, extra, name, fix):
    monkeypatch.setattr(judges, "_EXTRA", extra)
    monkeypatch.setenv("LITLOOP_LOCAL_JUDGE", name)
    arguments = manuscript(PASSAGE, f"{CLAIM[:-1]} [@reed2020].")
    assert cli(*arguments).json["judge"] is None
    refused = cli(*arguments, "--judge", "local")
    assert refused.code == 2
    assert fix in refused.err


def test_a_failed_download_stops_only_one_who_asked(closed_hub, caplog):
    with pytest.raises(UnavailableError, match="HF_ENDPOINT"):
        decide("some/model")
    verdicts = asyncio.run(LocalJudge("some/model", asked_for=False).judge([Case(CLAIM, (PASSAGE,))] * 2))
    assert {(verdict.support, verdict.lasting) for verdict in verdicts} == {("unknown", False)}
    assert caplog.text.count("Support is not judged") == 1


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("tokenizer.json", None, "lacks tokenizer.json"),
        ("tokenizer.json", "{", "damaged"),
        ("model.safetensors", "cut short", "damaged"),
        ("config.json", json.dumps(CONFIG | {"model_type": "bart"}), "no DeBERTa"),
        ("config.json", json.dumps(CONFIG | {"id2label": {"0": "positive", "1": "negative"}}), "labels"),
    ],
)
def test_a_bad_model_folder_is_explained(agreeable, file, content, cause):
    (agreeable / file).unlink()
    if content:
        (agreeable / file).write_text(content)
    with pytest.raises(InputError, match=cause):
        decide(agreeable)


def test_a_mistyped_folder_is_explained(tmp_path):
    with pytest.raises(InputError, match="neither a folder nor"):
        decide(tmp_path / "absent")


@pytest.mark.hub
def test_the_default_model_tells_the_verdicts_apart(cli, manuscript, monkeypatch):
    default = Settings.model_fields["local_judge"].default
    monkeypatch.delenv("LITLOOP_LOCAL_JUDGE")
    try:
        decide(default)
    except UnavailableError:
        needs.missing(f"the model {default}")
    expected = {
        "@reed2020 found that the lichens on granite became larger.": "supported",
        "The lichens on granite shrank over five years [@reed2020].": "contradicted",
        "The lichens on granite grew because of sea spray [@reed2020].": "unsupported",
    }
    checked = cli(*manuscript(PASSAGE, *expected), "--judge", "local")
    assert {sentence["text"]: sentence["support"] for sentence in checked.json["sentences"]} == expected
    assert checked.code == 1
