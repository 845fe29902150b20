import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.works.citekeys import free_suffix, suggest_citekey
from litloop.works.markup import plain_text
from litloop.works.names import parse_authors
from litloop.works.record import Work
from litloop.works.titles import Likeness, compare_titles
from litloop.works.venues import page_range, same_venue

TITLE = "Lichen growth on coastal granite"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("<jats:title>Abstract</jats:title><jats:p>One.</jats:p><jats:p>Two.</jats:p>", "One. Two."),
        ("CO<sub>2</sub> in <i>E. coli</i>", "CO2 in E. coli"),
        ("&lt;i&gt;Usnea&lt;/i&gt; &amp;amp; moss", "Usnea & moss"),
        ("p<0.05 and n>30, a<b and c>d, List<T>", "p<0.05 and n>30, a<b and c>d, List<T>"),
        ("R&D&section &#x3b1; &nonsense;", "R&D&section α &nonsense;"),
    ],
)
def test_markup_is_removed(text, plain):
    assert plain_text(text) == plain


@pytest.mark.parametrize(
    ("other", "likeness"),
    [
        ("LICHEN GROWTH ON COASTAL-GRANITE.", "SAME"),
        (f"[{TITLE}]. [French]", "SAME"),
        (f"RETRACTED: {TITLE}", "SAME"),
        (f"{TITLE}.[Erratum appears in Lichenologist. 2021;3:4]", "SAME"),
        ("Lichen growth on costal granites", "RESPELLED"),
        (f"{TITLE}: a five-year survey", "SHORTENED"),
        (f"{TITLE}: a review", "SHORTENED"),
        ("Lichen growth on inland granite", "SIMILAR"),
        ("沿海花岗岩上的地衣生长", "UNKNOWN"),
        ("", "UNKNOWN"),
        ("Moss in Alpine streams", "DIFFERENT"),
        *(
            (pattern.format(TITLE), "RELATED")
            for pattern in (
                "Erratum: {}",
                "Erratum to {}",
                "Corrigendum to “{}” [Lichenologist 3 (2020) 4]",
                "Author Correction: {}",
                "Retraction Note: {}",
                "Comment on '{}'",
                "Comment on {}",
                "Reply to comment on {}",
                "Re: {}",
                "{} - Reply",
                "{} [Letter]",
                "{} (vol 3, pg 4, 2020)",
                "{}: Part II",
                "{}. II. Winter",
                "{} (2nd edition)",
                "Book review: {}",
                "{}, by Anna Reed. Oxford: Moss Press, 2020. Pp. 300",
            )
        ),
    ],
)
def test_titles(other, likeness):
    assert compare_titles(TITLE, other) == compare_titles(other, TITLE) == Likeness[likeness]


@pytest.mark.parametrize(
    ("a", "b", "likeness"),
    [
        ("TNF-α and type II diabetes", "TNF alpha & type 2 diabetes", "SAME"),
        ("Paediatric tumour immunisation", "Pediatric tumor immunization", "RESPELLED"),
        ("Screening in type 1 diabetes", "Screening in type 2 diabetes", "RELATED"),
        ("Vaccines against hepatitis A", "Vaccines against hepatitis B", "SIMILAR"),
        ("Vitamin A and bone density", "Vitamin D and bone density", "SIMILAR"),
        ("Response to aspirin in stroke", "Response to aspirin in stroke: a trial", "SHORTENED"),
        ("基于深度学习的图像识别：综述", "基于深度学习的图像识别: 综述", "SAME"),
        ("深度学习研究综述（上）", "深度学习研究综述（下）", "RELATED"),
        ("深度学习研究综述（一）", "深度学习研究综述（二）", "RELATED"),
        ("深度学习研究综述", "《深度学习研究综述》勘误", "RELATED"),
        ("针灸治疗高血压的临床研究", "针灸治疗低血压的临床研究", "SIMILAR"),
    ],
)
def test_pairs_of_titles(a, b, likeness):
    assert compare_titles(a, b) == Likeness[likeness]


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("N Engl J Med", "The New England Journal of Medicine", True),
        ("Proc Natl Acad Sci U S A", "Proceedings of the National Academy of Sciences", True),
        ("PNAS", "Proceedings of the National Academy of Sciences of the United States of America", True),
        ("JAMA", "Journal of the American Medical Association", True),
        ("NeurIPS", "Advances in Neural Information Processing Systems 30", True),
        ("ICML", "Proceedings of the 37th International Conference on Machine Learning", True),
        ("CVPR", "2016 IEEE Conference on Computer Vision and Pattern Recognition", True),
        ("ICLR 2021", "The Ninth International Conference on Learning Representations", True),
        ("Lancet (London, England)", "The Lancet", True),
        ("Br J Haematol", "British Journal of Haematology", True),
        ("Phys. Rev. A", "Physical Review B", False),
        ("Nature", "Nature Medicine", False),
        ("Cell", "Cells", False),
        ("ICML", "ICLR", False),
        ("ICML", "International Conference on Learning Representations", False),
        ("Stroke", "International Stroke Conference", False),
        ("计算机学报", "软件学报", False),
    ],
)
def test_venues(a, b, same):
    assert same_venue(a, b) == same_venue(b, a) == same


@pytest.mark.parametrize(
    ("pages", "span"),
    [("1123-9", (1123, 1129)), ("pp. 5 -- 17", (5, 17)), ("S42–S44", (42, 44)), ("e0123", (123, None)),
     ("15-Jan", None), ("no pagination", None)],
)  # fmt: skip
def test_pages(pages, span):
    assert page_range(pages) == span


@pytest.mark.parametrize(
    ("authors", "title", "key"),
    [
        ("Müller, J.", "On the growth of lichens", "muller2020growth"),
        ("张伟", "基于深度学习的图像识别", "zhang2020shendu"),
        ("Иванов, И.", "Рост лишайников", "ivanov2020rost"),
        ("{World Health Organization}", "Air quality", "who2020air"),
        ("", "Lichen growth", "lichengrowth2020"),
        ("", "", "work2020"),
    ],
)
def test_keys_are_readable(authors, title, key):
    assert suggest_citekey(Work(authors=parse_authors(authors), title=title, year=2020)) == key


def test_a_free_key_is_found_in_few_tries():
    tries = []
    assert free_suffix(lambda number: tries.append(number) or number < 5000) == 5000
    assert len(tries) < 30


@given(st.text(), st.text())
def test_any_text_can_be_compared_and_keyed(a, b):
    assert compare_titles(a, b) == compare_titles(b, a)
    assert same_venue(a, b) == same_venue(b, a)
    assert "\n" not in plain_text(a)
    assert re.fullmatch("[a-z][a-z0-9]{0,60}", suggest_citekey(Work(title=a, authors=parse_authors(b))))
