"""Numbers in a sentence against the numbers in its source."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.evidence.numbers import read_quantities, stand
from litloop.works.text import Passage


def verdicts(claim, *sources):
    return [
        standing.verdict for standing in stand(claim, [Passage(citekey="k", text=text) for text in sources])
    ]


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Yield rose by 12%.", "Yield rose by 12.4 percent."),
        ("Yield rose by about 30%.", "Yield rose by 28%."),
        ("Yield rose by over 40%.", "Yield rose by 43%."),
        ("Recall was 87%.", "Recall was 0.87."),
        ("The dose was 0.5 g.", "The dose was 500 mg."),
        ("The dose was 5 mg/kg.", "A dose of 5 mg per kg was given."),
        ("Follow-up lasted 2 years.", "Follow-up lasted 24 months."),
        ("Plots were followed for five years.", "Plots were followed for 5 yr."),
        ("It melts at 68 °F.", "It melts at 20°C."),
        ("The trial had 1,200 patients.", "We enrolled 1183 patients."),
        ("The trial had 25 patients.", "Twenty-five patients were enrolled."),
        ("It affects 3 to 5 million people.", "It affects 3,000,000 to 5,000,000 people."),
        ("The rate was 2.5 × 10⁻³.", "The rate was 0.0025."),
        ("Recovery took 15 days.", "Patients had recovered by day 15."),
        ("50% of the cubs died.", "Half of the cubs died."),
        ("语料库有1.46亿条引用。", "The corpus has 146 million citations."),
        ("共有2.5万名学生。", "共有25,000名学生参加。"),
        ("直径五年增加了百分之十二。", "Diameter rose by 12% over five years."),
        ("The dose was 1000 IU/day.", "Intake of 1000IU/day lowered the risk."),
        ("Mice got 2000 cfu.", "Mice got 2000cfu by gavage."),
        ("Growth slowed in 16 children.", "We studied 16 pre-pubertal patients."),
        ("There were 8 healthy adults.", "Participants\nEight young healthy subjects took part."),
        ("Treatment took 12 months.", "It was given for 12 consecutive months."),
        ("The effect was significant (p < 0.05).", "Yield rose (P = .003)."),
        ("有效率约九成。", "The response rate was 88%."),
        ("The value was .05.", "The value was 0·05."),
        ("It covered 70,388 people.", "10 trials enrolled a total of 70 388 people."),
        ("It covered 70 388 people.", "The trials enrolled 70,388 people."),
        ("Controls were 12 pups with 345 checks.", "Controls 12 345 0.7"),
        ("The review pooled 8 randomised trials.", "Eight RCTs were included in the review."),
        ("Weight fell by 3 kg.", "Weight changed by -3 kg."),
        (
            "IL-6 changed by −23.5 pg/ml (95% CI −36.6 to −10.5).",
            "IL-6 and CRP fell (-23.5 pg/ml [-36.6 to -10.5]; -15.3 mg/L [CI -26.9 to -3.7]).",
        ),
    ],
)
def test_a_fair_report_is_confirmed(claim, source):
    assert set(verdicts(claim, source)) == {"confirmed"}


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Yield rose by 92%.", "Yield rose by 12%."),
        ("Yield rose by 13%.", "Yield rose by 12.4%."),
        ("The dose was 500 g.", "The dose was 500 mg."),
        ("Follow-up lasted 24 weeks.", "Follow-up lasted 24 months."),
        ("Plots were followed for nine years.", "Plots were followed for five years."),
        ("The trial enrolled 120 patients.", "The trial enrolled 118 patients."),
        ("It affects 3 billion people.", "It affects 3 million people."),
        ("The correlation was 0.45.", "The correlation was −0.45."),
        ("Weight changed by +3.5 kg.", "Weight changed by -3.5 kg."),
        ("共有2.5亿名学生参加。", "共有2.5万名学生参加。"),
    ],
)
def test_another_value_for_the_same_quantity_is_a_mismatch(claim, source):
    assert verdicts(claim, source) == ["mismatch"]


def test_a_number_elsewhere_in_the_paper_does_not_hide_a_mismatch():
    sources = ["Grain yield rose by 12% under irrigation.", "Ethanol (92%) was used to rinse the flasks."]
    assert verdicts("Grain yield rose by 92% under irrigation.", *sources) == ["mismatch"]


def test_a_number_goes_with_the_figure_before_it():
    sources = [
        "Doses of 4.0% (61% of plots) and 3.0% (67% of plots) had outlays of $81,000/ha and $140,000/ha.",
        "The usual dose (7.5%) has a fair net outlay, $37,000/ha, but a milder one such as 3.0% may suffice.",
    ]
    assert verdicts("A milder dose of 3.0% had a net outlay of $140,000/ha.", *sources)[1] == "confirmed"
    assert verdicts("The usual dose of 7.5% had a net outlay of $140,000/ha.", *sources)[1] == "mismatch"


def test_a_mismatch_points_to_where_the_number_does_stand():
    sources = [
        "Kernels, moistened to 25% water content and autoclaved at 121 °C, were the medium for growth.",
        "All vials were incubated at 23 °C in the dark.",
    ]
    claim = "The fungus was grown on autoclaved kernels at 25% water content and 23 °C."
    _, heat = stand(claim, [Passage(citekey="k", text=text) for text in sources])
    assert (heat.theirs, heat.elsewhere.text) == ("121 °C", sources[1])


@pytest.mark.parametrize(
    "source",
    [
        "Yield rose.",
        "Flasks were rinsed in 70% ethanol.",
        "See Table 12 and IL-12 (12).",
        "Yield was measured at 12 h.",
    ],
)
def test_absence_is_not_a_mismatch(source):
    assert verdicts("Grain yield rose by 12%.", source) == ["unconfirmed"]


@pytest.mark.parametrize(
    "claim",
    [
        "In 2019, IL-6 and COVID-19 were tied to type 2 diabetes (Figure 3, Tables 1 and 2).",
        "Two studies used 16S sequencing of H1N1 and 5-HT in 3D [4, 5].",
        "See https://example.org/12 and 10.1000/182, version 1.2.3, on nDCG@10.",
        "T-helper 17 (Th17) cells of strain 0021 were used.",
        "Both 25(OH)D and 1,25(OH)2D, or 25-hydroxyvitamin D, react with 2,4-dinitrophenol.",
        "Sample every 6 h (proposed), 即每6小时（建议值）。",
        "That is 2.4% (computed) a year, or 30 to 40 mm (computed).",
        "2022年5月的第3届评测十分重要，增幅为2.4%（计算值）。",
    ],
)
def test_what_claims_no_quantity_is_passed_over(claim):
    assert verdicts(claim, "Nothing.") == []


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The graph has 950M nodes.", "2.1 Node Types of the graph"),
        ("It cures 99.7% of hearts.", "Heart failure costs 2% of the budget."),
    ],
)
def test_a_shared_word_does_not_make_it_the_same_quantity(claim, source):
    assert verdicts(claim, source) == ["unconfirmed"]


def test_one_mark_does_not_cover_every_number():
    assert verdicts("Yield was 92%, or 3% (computed) a year.", "Yield was 12%.") == ["mismatch"]


@given(st.integers(11, 999), st.integers(11, 999), st.sampled_from(["%", " mg", " patients", " days"]))
def test_whole_numbers_agree_exactly_when_they_are_equal(ours, theirs, unit):
    expected = "confirmed" if ours == theirs else "mismatch"
    assert verdicts(
        f"The treated group reached {ours}{unit}.", f"The treated group reached {theirs}{unit}."
    ) == [expected]


@given(st.text("0123456789 .,-–e×^%万亿十两()mgxone about⁻³", max_size=40))
def test_any_text_is_read_and_agrees_with_itself(text):
    assert all(0 <= quantity.start < quantity.end <= len(text) for quantity in read_quantities(text))
    assert "mismatch" not in verdicts(text, text)
