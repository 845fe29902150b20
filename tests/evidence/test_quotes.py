"""Finding a quotation: any typography is forgiven, and no change of meaning."""

import textwrap

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from benchmarks import quotes as benchmark
from litloop.evidence.quotes import locate, nearest, why_absent
from litloop.library.papers.reading import read_paper
from litloop.works.script import word_set
from litloop.works.text import Text
from tests.support.needs import data
from tests.support.pdfs import paper

ROSE = "Thallus diameter rose by 12% over five years on north-facing rock."


def found(quote, *pages):
    return locate(quote, "k", [Text(pages=pages, paged=True)])


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("the first significant effect", "The ﬁrst signiﬁ-\ncant eﬀect"),
        ("a well-known 'dose-response' curve", "a well‐known “dose–response”\ncurve"),
        ("Muller's naive estimate", "Müller’s naïve estimate"),
        ("5 +/- 2 um at p <= 0.05", "5±2 μm at p ≤ 0.05"),
        ("a loss of -3.5% in 25000 cells", "a loss of −3.5 % in 25,000 cells"),
        ("12 plots were cut", "It began in 2019.\n12 plots were cut."),
        ("2 x 10 plots", "2×10 plots"),
        ("growth is slow in winter", "Growth is slow [3, 4] in winter."),
        ("growth is slow ... in winter", "Growth is slow, as ever, in winter."),
        ("[g]rowth is slow in [that season], they say", "Growth is slow in winter, they say."),
        ("[no] effect on growth", "There was no effect on growth."),
        ("共有142支队伍,最终14支获奖", "共有 １４２ 支队\n伍，最终14支获奖。"),
        ("рост был медленным", "Рост был мед-\nленным."),
    ],
)
def test_typography_and_fair_editing_are_forgiven(quote, source):
    assert found(quote, source)


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("rose by 92%", "rose by 12%"),
        ("rose by 12", "rose by 12.5%"),
        ("rose by 12", "rose by 120"),
        ("2% of plots", "12% of plots"),
        ("5 mm a year", "0.5 mm a year"),
        ("rose by 125%", "rose by 12.5%"),
        ("took 35 days", "took 3–5 days"),
        ("changed by 3.5 points", "changed by −3.5 points"),
        ("at p > 0.05", "at p < 0.05"),
        ("rose by 12% a year", "rose by 12 a year"),
        ("significant effects", "insignificant effects"),
        ("a typical course", "atypical course"),
        ("was notable to grow", "was not able to grow"),
        ("it can", "it can't"),
        ("effect on growth", "no effect on growth"),
        ("growth did", "growth did not recover"),
        ("growth did … recover", "growth did not recover"),
        ("growth did [not] recover", "growth did recover"),
        ("[no] effect on growth", "an effect on growth"),
        ("diameter rose by [92%]", "diameter rose by 12% in all"),
        ("over five years diameter [fell]", "over five years diameter rose by half"),
        ("in winter … growth is slow", "growth is slow in winter"),
        ("地衣在夜间会彼此交谈", "苔藓在白天会吸收水分"),
        ("地衣在夜间会彼此交谈", "Lichens grow slowly."),
        ("能显著提高召回率", "集成不能显著提高召回率"),
        ("…", "Lichens grow slowly."),
    ],
)
def test_a_change_of_meaning_is_not(quote, source):
    assert found(quote, source) is None


def test_a_quotation_may_cross_a_page_and_its_running_head():
    pages = ("Lichenology 12\nOne. Two.\nThree.\nGrowth was steady on", "Lichenology 13\nevery rock.")
    assert found("growth was steady on every rock", *pages).page == 1


def test_the_reason_for_a_refusal_is_given():
    texts = [Text(pages=("There was no effect on growth. Snails graze there in winter.",))]
    assert "negation" in why_absent("effect on growth", texts, [])
    assert "different sentences" in why_absent("there was no effect … in winter", texts, [])
    assert "replaced" in why_absent("snails graze there", [], texts)


WORDS = sorted(
    word_set("lichen growth significant effect fine rock rose fell by the of 12% 3.5 140 (n=8), years")
)
sentences = st.lists(st.sampled_from(WORDS), min_size=6, max_size=25)


@given(sentences, st.integers(12, 60), st.integers(0, 4))
def test_any_printing_is_found_on_its_page(words, width, before):
    printed = textwrap.fill(" ".join(words), width, break_long_words=False)
    printed = printed.replace("fi", "ﬁ").replace("growth", "gro-\nwth")
    pages = [f"{letter * 9}." for letter in "wxyz"[:before]]
    assert found(" ".join(words).upper(), *pages, f"Start. {printed}. End.").page == before + 1


@given(sentences, st.data())
def test_no_changed_added_or_dropped_word_is_found(words, draw):
    at = draw.draw(st.integers(0, len(words) - 1))
    new = draw.draw(st.sampled_from([[], ["not", words[at]], ["13%"], ["35"], *([word] for word in WORDS)]))
    changed = [*words[:at], *new, *words[at + 1 :]]
    assume(changed != words)
    assert not found(f"Start {' '.join(changed)} end", f"Start {' '.join(words)} end")


@given(st.text(max_size=60), st.text(max_size=200))
def test_any_text_can_be_looked_for_in_any_other(quote, source):
    texts = [Text.model_construct(pages=(source,))]
    near = nearest(quote, "k", texts)
    for passage in filter(None, (near, locate(quote, "k", texts))):
        assert passage.text in " ".join(source.split())


@pytest.mark.parametrize("name", ["hindawi_heart_failure", "zh_cltc2022_overview"])
def test_retyped_sentences_of_real_papers(name):
    path = data(f"pdfs/{name}.pdf")
    text, taken = read_paper(path).text, list(benchmark.sentences(benchmark.pdfium(path)))
    assert len(taken) > 100
    assert [words for page, words in taken if page not in benchmark.pages_with(words, text)] == []


@pytest.fixture
def key(cli, root):
    (root / "a.pdf").write_bytes(paper("Lichen growth on granite", "Lichens are slow to grow.", ROSE))
    cli("add", "a.pdf", "--offline")
    return cli("list", "--json").json[0]["citekey"]


def test_the_command_gives_the_page_and_the_words_of_the_source(cli, key):
    outcome = cli("quote", key, "thallus diameter rose by 12% over five years", "--json")
    assert (outcome.code, outcome.json["found"], outcome.json["page"]) == (0, True, 2)
    assert outcome.json["text"] == "Thallus diameter rose by 12% over five years"
    assert "page 2" in cli("quote", f"@{key}", ROSE).out


def test_the_command_shows_the_nearest_passage(cli, key):
    outcome = cli("quote", key, ROSE.replace("12", "92"), "--json")
    assert (outcome.code, outcome.json["found"], outcome.json["page"]) == (1, False, None)
    assert ROSE in outcome.json["nearest"]


def test_the_command_tells_of_a_replaced_file(cli, root, key):
    (root / "a.pdf").write_bytes(paper("Lichen growth on granite", "Lichens are slow to grow.", "Withheld."))
    cli("add", "a.pdf", "--offline")
    outcome = cli("quote", key, ROSE)
    assert outcome.code == 1
    assert "replaced" in outcome.out


@pytest.mark.parametrize(
    ("citekey", "text", "cause"),
    [("nobody", ROSE, "No work has the key"), (None, " … ", "no words"), (None, "a " * 20_000, "in parts")],
    ids=["key", "empty", "long"],
)
def test_the_command_explains_bad_input(cli, key, citekey, text, cause):
    outcome = cli("quote", citekey or key, text)
    assert outcome.code == 2
    assert cause in outcome.err
