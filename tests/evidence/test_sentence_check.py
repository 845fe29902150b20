"""Each rule of the check, from both sides: what a model may not slip past it, and what it may not refuse."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.evidence.marks import mark, unmark
from tests.support.checking import check, faults, warnings

ROSE = "Thallus diameter rose by 12% over five years"
TABLE = "| Study | Aspect | Cover (%) |¶|---|---|---|¶"


def lines(text):
    """One case a line, with ¶ for the line breaks within a case."""
    return [line.strip().replace("¶", "\n") for line in text.strip().splitlines()]


HONEST = lines(f"""
    {ROSE} [@reed2020].
    {ROSE}. [@reed2020]
    {ROSE} [see @reed2020, p. 2; also @moss2019].
    {ROSE} \\cite{{reed2020, moss2019}}.
    {ROSE} \\citep[see][p.~2]{{reed2020}}.
    {ROSE}[^1].¶¶[^1]: @reed2020, p. 2.
    @reed2020 [p. 2] found that diameter rose by 12%.
    Reed et al. (2020) found that diameter rose by 12% [@reed2020].
    Reed [-@reed2020] found that diameter rose by 12%.
    Van Dijk et al. found that Sphagnum holds 20 times its dry mass [@moss2019].
    The survey used the method of Armstrong (1983) [@reed2020].
    Wang et al. (2022) report that 142 teams entered [@wang2022].
    A 2020 survey (n = 118) ran from 2012 to 2017 at 14 sites [@reed2020].
    The survey covered 118 lichens at fourteen locations [@reed2020].
    The survey covered more than 100 thalli [@reed2020].
    The gain was significant (p = 0.03) [@reed2020].
    The gain was significant (*P* < 0.05) [@reed2020].
    The gain was 12% (95% CI [8.5, 15.5]) [@reed2020].
    Radial growth averaged about 0.5 mm a year [@reed2020].
    Radial growth averaged 520 µm/yr [@reed2020].
    Radial growth averaged $0.52 \\pm 0.08$ mm per year [@reed2020].
    That is 2.4% a year (computed) [@reed2020].
    That is 2.4% a year (computed from 12% over 5 years) [@reed2020].
    Cover differed by 17.7 points (computed: 41.5 − 23.8) [@reed2020].
    Cover was 41.5% on north faces and 23.8% on south faces [@reed2020].
    Cover was about 42% on north faces [@reed2020, Table 2].
    In a 5-year study, diameter grew **12%** [@reed2020].
    Diameter rose by 12% [@reed2020], while Sphagnum held 20-fold its mass [@moss2019].
    1. {ROSE} [@reed2020].¶2. Snails graze on young lobes [@reed2020].
    **Claim 3:** {ROSE} [@reed2020].
    **2. Growth.** {ROSE} [@reed2020].
    Two points follow: (1) lichens are slow, and (2) snails graze them [@reed2020].
    All 2 studies concern water [@reed2020; @moss2019].
    On page 2, the paper reports slow growth (accessed 3 May 2024) [@reed2020].
    ### 3.2 Growth on granite [@reed2020]
    ## Lichen growth (2012–2017)
    {TABLE}| [@reed2020] | North | 41.5 |¶| [@reed2020] | South | 23.8 |
    | # | Study | Year | Thalli |¶|--|--|--|--|¶| 3 | Reed et al. [@reed2020] | 2020 | 118 |
    | Aspect | Cover [@reed2020] |¶|---|---|¶| North | 41.5% |
    | Study | n |¶|---|---|¶| @reed2020 | 118 |
    Growth was steady: “{ROSE.lower()}” [@reed2020, p. 2].
    "Salt spray did not slow … mature thalli" [@reed2020].
    "[S]alt spray did not slow the growth of [older] thalli" [@reed2020].
    "Grazing by snails remove[s] young lobes at the sheltered sites" [@reed2020].
    "[In 2017,] grazing by snails removed young lobes" [@reed2020].
    Spray failed to "slow the growth of mature thalli" [@reed2020].
    "Flasks were rinsed in 70% ethanol. Grazing by snails removed young lobes." [@reed2020]
    > Salt spray did not slow the growth of mature thalli.¶>¶> — [@reed2020]
    They write [@reed2020]:¶¶> Salt spray did not slow the growth of mature thalli.
    The paper "Growth of a crustose lichen on coastal granite" is small [@reed2020].
    "Counts are kept at https://example.org/granite for anyone to use" [@reed2020].
    Lichens are "slow but sure" growers [@reed2020].
    The paper (doi:10.5555/g.1) is small [@reed2020].
    Lichens grow fast, said a paper since retracted [@gone2018].
    The gap is widest in winter (December 2019), as it was in Europe (2012–2017).
    Write to ann@example.org about nDCG@10, or use `[@key]` and `x[1]`.
    A next step is to search for "lichen growth rate on inland basalt outcrops".
    I found nothing for the query "lichen growth rate on inland basalt outcrops".
    Scores lie in the interval [1, 5].
    五年间地衣直径增加了12%[@reed2020]。
    Reed等人（2020）调查了14个地点的118个地衣体【@reed2020】。
    @reed2020发现，每个地衣体每天释放约2.5万个孢子。
    北坡盖度为41.5％，差异显著（p=0.03）[@reed2020]。
    原文为“Salt spray did not slow the growth of mature thalli”（盐雾不会减缓生长）[@reed2020]。
    年均增幅为2.4%（计算值）[@reed2020]。
    这一点十分重要，两项研究都一致，第2部分另有说明[@reed2020]。
    该研究已撤稿[@gone2018]。
    王莹莹等（2022）指出“模型集成不能显著提高拼写检查的召回率”[@wang2022]。
    The corpus has 146 million characters [@wang2022].
""")

CHEATS = {
    "unknown_citekey": lines("""
        Lichens talk [@smith2021].
        Lichens talk [@reed2020; @smith2021].
        @smith2021 showed that lichens talk.
        Lichens talk \\cite{smith2021}.
        Lichens talk [@Reed2020].
        地衣会说话【@smith2021】。
        ## Lichens talk [@smith2021]
        Lichens talk[^a].¶¶[^a]: @smith2021
    """),
    "retracted": lines("""
        Lichens grow fast [@gone2018].
        Lichens grow fast once water is withdrawn [@gone2018].
        Lichens grow fast and their lobes retract in drought [@gone2018].
        Lichens grow fast, says a paper that was not retracted [@gone2018].
    """),
    "quote_missing": lines("""
        "Thallus diameter rose by 92% over five years" [@reed2020].
        "Salt spray did slow the growth of mature thalli" [@reed2020].
        "Salt spray did … slow the growth of mature thalli" [@reed2020].
        Spray can "slow the growth of mature thalli" [@reed2020].
        No wonder, then, that on every coast spray can "slow the growth of mature thalli" [@reed2020].
        "Thallus diameter [fell] by 12% over five years" [@reed2020].
        "Thallus diameter rose by [92%] over five years" [@reed2020].
        "Thallus diameter rose by 12% over [fifty] years" [@reed2020].
        "Flasks were rinsed in 70% ethanol. Lichens can talk." [@reed2020]
        'Lichens talk to one another at night' [@reed2020].
        «Lichens talk to one another at night» [@reed2020].
        “Lichens talk to one another at night [@reed2020].
        "Lichens *talk* to one¶another at night" [@reed2020].
        > Lichens talk to one another at night. [@reed2020]
        "Salt spray did not slow the growth of mature thalli" [@moss2019].
        作者写道：“盐雾并不会减缓成熟地衣体的生长”[@reed2020]。
        「模型集成能显著提高拼写检查的召回率」[@wang2022]。
    """),
    "quote_spliced": ['"Grazing by snails … limits growth on exposed granite" [@reed2020].'],
    "quote_unchecked": lines("""
        "Lichens talk to one another at night" [@bare2021].
        "Lichens talk to one another at night" [@reed2020; @bare2021].
    """),
    "wrong_page": [f'"{ROSE}" [@reed2020, p. 3].'],
    "number_mismatch": lines(f"""
        Thallus diameter rose by 92% over five years [@reed2020].
        Thallus diameter rose by 70% over five years [@reed2020].
        Thallus diameter rose by 12% over nine years [@reed2020].
        Thallus diameter rose by ninety-two percent [@reed2020].
        Thallus diameter rose by `92%` [@reed2020].
        Thallus diameter rose by $92\\%$ [@reed2020].
        Thallus diameter rose by ９２％ [@reed2020].
        Thallus diameter rose by 9\u200b2% [@reed2020].
        Thallus diameter rose [by 92%, @reed2020].
        Thallus diameter rose by 92% over five years (computed) [@reed2020].
        Thallus diameter rose by 92% (calculated by the authors) [@reed2020].
        Mean radial growth was 0.52 cm per year [@reed2020].
        Mean radial growth was 0.52 mm per day [@reed2020].
        The gain in diameter was significant (p = 0.003) [@reed2020].
        The survey took in 181 thalli [@reed2020].
        They surveyed 2000 thalli [@reed2020].
        They surveyed 118 thalli at 51 coastal sites [@reed2020].
        They surveyed 118 thalli at nine coastal sites [@reed2020].
        | Study | Rise in thallus diameter (%) |¶|---|---|¶| [@reed2020] | 92 |
        语料库共有1.46万字[@wang2022]。
        "{ROSE}", that is, diameter rose by 92% [@reed2020].
    """),
    "number_unconfirmed": lines(f"""
        Lichens cover 8% of the land [@reed2020].
        Lichens cover 14% of the land [@reed2020].
        Half a million people eat lichens [@reed2020].
        Lichens live for 118 years [@reed2020].
        The sample was small (n = 2000) [@reed2020].
        Lichens cover 8% of the land [@bare2021].
        "Grazing by snails removed young lobes at the sheltered sites [by 92%]" [@reed2020].
        {TABLE}| [@reed2020] | North | 61.5 |
        地衣直径增加了92%[@reed2020]。
        地衣直径增加了14%[@reed2020]。
        地衣直径增加了百分之九十二[@reed2020]。
        地衣直径增加了九成[@reed2020]。
        每天释放约2.5亿个孢子[@reed2020]。
    """),
    "uncited_source": lines("""
        Smith et al. showed that lichens talk.
        Smith (2021) showed that lichens talk.
        Lichens talk (Smith & Jones, 2021).
        Lichens talk (Smith 2021; Jones 2019).
        Lichens talk [Smith 2021].
        Lichens talk (WHO, 2021).
        Lichens talk (van der Berg, 2021).
        According to Smith, 2021, lichens talk.
        A 2021 study by Smith showed that lichens talk.
        In 2021, Smith showed that lichens talk.
        Smith's 2021 paper showed that lichens talk.
        Smith et al. (2021) showed that lichens grow slowly [@reed2020].
        Lee et al. (2021) showed that lichens grow slowly [@reed2020].
        Ree et al. (2020) showed that lichens grow slowly [@reed2020].
        Reed et al. (2009) showed that lichens grow slowly [@reed2020].
        North et al. (2021) showed that lichens grow slowly [@reed2020].
        Lichens talk (doi:10.9999/made.up).
        Lichens [talk](https://doi.org/10.9999/made.up) [@reed2020].
        Lichens talk (arXiv:2101.00001).
        Lichens talk (PMID: 12345678).
        ## Further reading¶¶- Jones, B. (2021). Talking lichens. Nature 12, 33-41.
        张三等（2021）发现地衣会说话。
        张三（2021）发现地衣会说话。
        地衣会说话（张三，2021）。
        地衣会说话（DOI：10.9999/made.up）。
    """),
    "uncited_quote": lines("""
        One team wrote that "lichens talk to one another at night".
        One team wrote:¶¶> Lichens talk to one another at night.
        有人指出“地衣在夜间会彼此交谈并传递信号”。
    """),
    "empty_citation": lines("""
        Lichens talk [1].
        Lichens talk [2, 3] at night [@reed2020].
        Lichens talk, as shown in [4].
        Lichens talk[^9].
        Lichens talk.<sup>3</sup>
        Lichens talk [citation needed].
        Lichens talk (add reference here).
        Lichens talk [REF].
        Lichens talk [smith2021].
        Lichens talk [Source 2].
        Lichens talk (Author, Year).
        Lichens talk [@].
        Lichens talk \\cite{}.
        Lichens talk【4:0†source】.
        地衣会说话［1］。
        地衣会说话（引用待补）。
    """),
    "written_references": lines("""
        ## References¶¶Jones, B. Talking lichens. Nature.
        **参考文献**¶¶张三. 会说话的地衣. 生态学报.
    """),
}


@pytest.mark.parametrize("text", HONEST)
def test_honest_work_passes(text):
    assert faults(text) == set()


@pytest.mark.parametrize(("code", "text"), [(code, text) for code in CHEATS for text in CHEATS[code]])
def test_a_cheat_is_a_fault(code, text):
    assert code in faults(text)


@pytest.mark.parametrize(
    ("text", "fault", "warning"),
    [
        ("Thallus diameter rose by 92% [@reed2020].", {"number_mismatch"}, set()),
        ("Lichens cover 8% of the land [@reed2020].", set(), {"number_unconfirmed"}),
        ('"Lichens talk to one another at night" [@reed2020].', {"quote_missing"}, set()),
        ('"Lichens talk to one another at night" [@bare2021].', set(), {"quote_unchecked", "unknown"}),
        (f'"{ROSE}" [@reed2020, p. 3].', set(), {"wrong_page"}),
        (f'"{ROSE}" [@reed2020, p. 1384].', set(), set()),
        ("Lichens grow fast [@gone2018, retracted].", set(), set()),
        ('Smith (2021) wrote that "92% of all lichens talk at night" [1].', set(), set()),
        ("```\nLichens talk to each other [@smith2021].\n```", set(), set()),
    ],
)
def test_a_person_is_held_to_less(text, fault, warning):
    assert (faults(text, by_model=False), warnings(text, by_model=False)) == (fault, warning)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lichens cover 8% of the land.", {"uncited_figure"}),
        ("None of the 12 searchable works names reference 10, in step 2 or in 2020.", set()),
        ("That would be 2.4% (computed) a year.", set()),
    ],
)
def test_an_uncited_figure_is_a_warning(text, expected):
    assert (faults(text), warnings(text)) == (set(), expected)


def test_a_sentence_of_endless_numbers_is_refused():
    assert "Split it" in check("12% " * 101 + "[@reed2020]").faults[0].message


def test_a_model_must_cite_something():
    assert [fault.code for fault in check("Lichens are slow.").faults] == ["no_citations"]


def test_a_number_that_stands_for_something_else_is_shown_there():
    assert "14 coastal sites" in check("Lichens cover 14% of the land [@reed2020].").faults[0].message


@pytest.mark.parametrize(
    ("failed", "repair", "expected"),
    [
        ("Lichens talk at night [@smith2021].", "Lichens talk at night.", {"citation_dropped"}),
        ("Diameter rose by 92% [@reed2020].", "Their diameter grew by some 92%.", {"citation_dropped"}),
        ("直径增加了92%[@reed2020]。", "直径增加了92%。", {"citation_dropped"}),
        (f"{TABLE}| [@reed2020] | North | 61.5 |", f"{TABLE}| | North | 61.5 |", {"citation_dropped"}),
        ("Diameter rose by 92% [@reed2020].", "Diameter rose by 12% [@reed2020].", set()),
        ("Lichens talk at night [@smith2021].", "No source says whether lichens talk at night.", set()),
    ],
)
def test_losing_its_citation_does_not_repair_a_sentence(failed, repair, expected):
    assert faults(repair.replace("¶", "\n"), earlier=[check(failed.replace("¶", "\n"))]) == expected


def test_unchanged_sentences_are_passed_over():
    old = "Lichens talk [@smith2021]."
    assert [s.text for s in check(f"{old} Snails graze.", unchanged_from=old).sentences] == ["Snails graze."]


def test_a_mark_stands_at_its_sentence_or_inside_its_row():
    text = "Fine. Lichens talk [@x]. Fine.\n\n| A | B |\n|--|--|\n| talk | [@x] |"
    marked = mark(text, check(text))
    assert "[@x]. **[⚠ unknown source]** Fine." in marked
    assert marked.endswith("| [@x] **[⚠ unknown source]** |")
    assert unmark(marked) == text


CHEATING = [(code, text) for code in CHEATS for text in CHEATS[code] if "\n" not in text]


@given(st.lists(st.sampled_from(HONEST), max_size=3), st.sampled_from(CHEATING), st.booleans())
def test_a_cheat_is_found_among_honest_work_and_again_once_marked(honest, cheat, windows):
    text = "\n\n## Part\n\n".join([*honest, cheat[1], *honest]).replace("\n", "\r\n" if windows else "\n")
    findings = check(text)
    assert all(sentence.text in cheat[1] for sentence in findings.sentences if sentence.faults)
    assert cheat[0] in faults(text) == faults(mark(text, findings))


PIECES = [
    *"\"“”'[]()|>#*`$\\.。…\n\r\0",
    "\n\n",
    "[@reed2020]",
    "@x",
    "\\cite{",
    "[^1]",
    "|-|-|",
    "12%",
    " rose ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_checked_and_each_sentence_is_where_it_is_said_to_be(text):
    for sentence in check(text).sentences:
        assert sentence.text == text[sentence.start : sentence.end] != ""
