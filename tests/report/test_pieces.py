"""The parts that every format shares."""

import json
import re
from importlib.resources import files

import pytest

from litloop.evidence.findings import Evidence, Sentence
from litloop.project.ledger.searches import Search
from litloop.report.links import find_links
from litloop.report.maths import read_formula
from litloop.report.passages import best_evidence
from litloop.report.wording import Wording
from tests.support import needs, panda_milk
from tests.support.loops import KEYS, stock
from tests.support.reports import rows


@pytest.mark.parametrize(
    "tex", [r"\frac{a}{b} \le \sqrt{x_1}", r"\left(\begin{matrix}1&2\end{matrix}\right)"]
)
def test_maths_is_set(tex):
    assert read_formula(tex) is not None


@pytest.mark.parametrize(
    "tex",
    [r"\input{x}", "^^5cinput", "a}", "a%", r"\end{document}", r"\def\a{}", "a&b", r"\frac{a}", r"\hat"],
)
def test_tex_that_is_not_maths_stays_text(tex):
    assert read_formula(tex) is None


def test_the_passages_shown_hold_the_sentences_numbers(work):
    texts = ["It rained. We enrolled 2518 patients. They were old.", "No numbers.", "DVT arose in 10.5%."]
    evidence = [Evidence(citekey=work.citekey, text=text) for text in texts]
    said = Sentence(
        text="Of 2518 patients, 10.5% had DVT [@reed2020].", start=0, end=0, line=1, evidence=evidence
    )
    shown = [(item.before, item.text) for item in best_evidence(said, work)]
    assert shown == [("It rained. ", "We enrolled 2518 patients."), ("", "DVT arose in 10.5%.")]


def test_the_finding_is_shown_beside_the_passage_with_the_number(work):
    texts = ["We studied 123 women.", "The women were old.", "Vitamin D correlated negatively with PTH."]
    evidence = [Evidence(citekey=work.citekey, text=text) for text in texts]
    text = "In 123 women, vitamin D correlated negatively with PTH [@reed2020]."
    said = Sentence(text=text, start=0, end=0, line=1, evidence=evidence)
    assert [item.text for item in best_evidence(said, work)] == [texts[0], texts[2]]


def test_the_markdown_lists_a_passage_once_and_counts_in_english(pandas):
    text = pandas.read_text(encoding="utf-8")
    assert "10 cited sentences, 0 faults, 1 warning.\n" in text
    evidence = text.partition("## Evidence")[2].partition("## Searches")[0]
    assert (evidence.count("Their milk took about"), "\\@" in evidence) == (1, False)
    assert "the same passage as under 1" in evidence


def test_a_passage_that_nothing_ties_to_its_sentence_is_called_a_guess(cli, root):
    cli("add", panda_milk.LIBRARY, "--offline")
    (root / "paper.md").write_text("幼崽长得很快[@zhang2016lipids]。", encoding="utf-8")
    for out in ("e.csv", "e.html"):
        cli("export", "paper.md", "--out", out)
    assert rows(root / "e.csv")[0]["role"] == "guess"
    assert "仅为推测" in (root / "e.html").read_text(encoding="utf-8")


def test_every_translation_has_the_fields_of_its_phrase():
    phrases = json.loads(files("litloop.report").joinpath("chinese.json").read_text(encoding="utf-8"))
    for english, chinese in phrases.items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", chinese))
    assert Wording.for_question("CRISPR的脱靶效应有多大？")("Claims") == "论断"


def test_a_logged_trace_links_two_works(project, root):
    stock(root)
    project.ledger.searches.log(Search(kind="cited_by", query="10.5555/granite", citekeys=KEYS[1:3]))
    links = find_links(project, [project.ledger.works.get(key) for key in KEYS[:2]])
    assert [(link.citing, link.cited, link.basis) for link in links] == [(KEYS[1], KEYS[0], "trace")]


def test_a_real_reference_list_links_two_works_on_the_page(cli, root):
    cli(
        "add",
        *(needs.data(f"pdfs/{name}.pdf") for name in ("acl_specter", "naacl_literature_graph")),
        "--offline",
    )
    cohan, ammar = (work["citekey"] for work in cli("list", "--json").json)
    (root / "paper.md").write_text(f"Graphs help [@{cohan}; @{ammar}].")
    cli("export", "paper.md", "--out", "paper.html")
    arrows = re.findall(r"<li>(\w+)[^<]* → (\w+)", (root / "paper.html").read_text(encoding="utf-8"))
    assert arrows == [("Cohan", "Ammar")]
