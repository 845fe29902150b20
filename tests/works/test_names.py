import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.works.names import is_cut_short, parse_author, parse_authors, same_person
from litloop.works.people import same_authors, strangers


@pytest.mark.parametrize(
    ("text", "family", "first"),
    [
        ("Reed, Anna M.", "Reed", "Anna M."),
        ("Anna M. Reed", "Reed", "Anna M."),
        ("Reed AM", "Reed", "AM"),
        ("Reed A. M.", "Reed", "A. M."),
        ("AM Reed", "Reed", "AM"),
        ("A.M.Reed", "Reed", "A.M."),
        ("Kim J.-H.", "Kim", "J.-H."),
        ("Kim J‐H", "Kim", "J-H"),
        ("van der Berg JP", "van der Berg", "JP"),
        ("Jan van der Berg", "van der Berg", "Jan"),
        ("Van Jacobson", "Jacobson", "Van"),
        ("Bin Wang", "Wang", "Bin"),
        ("Quoc V. Le", "Le", "Quoc V."),
        ("Gabriel {García Márquez}", "García Márquez", "Gabriel"),
        ("ZHANG Wei", "ZHANG", "Wei"),
        ("Wei ZHANG", "ZHANG", "Wei"),
        ("King, Jr., Martin", "King", "Martin Jr."),
        ("Martin King, Jr.", "King", "Martin Jr."),
        ("Smith JR", "Smith", "JR"),
        ("Reed, Anna (57190012345)", "Reed", "Anna"),
        ("Center, J.", "Center", "J."),
        ("Center JR", "Center", "JR"),
        ("张 伟", "张伟", ""),
        ("Plato", "Plato", ""),
    ],
)
def test_a_name_is_read(text, family, first):
    author = parse_author(text)
    assert (author.family, author.given, author.organisation) == (family, first, False)


@pytest.mark.parametrize(
    "text", ["{Barnes and Noble, Ltd}", "World Health Organization,", "The GBD Collaborators", "中华医学会"]
)
def test_an_organisation_stays_whole(text):
    (author,) = parse_authors(text)
    assert (author.family, author.organisation) == (text.strip("{},"), True)


@pytest.mark.parametrize(
    ("text", "families", "cut"),
    [
        ("Li, Wei and Wu, Xin and others", "Li|Wu", True),
        ("Li, W., Wu, X., & van der Berg, J. P.", "Li|Wu|van der Berg", False),
        ("Li W, Wu X, et al.", "Li|Wu", True),
        ("Li W., Wu X.", "Li|Wu", False),
        ("Li W.Wu X.Y.Reed A.", "Li|Wu|Reed", False),
        ("W. Li, X. Wu, and A. Reed", "Li|Wu|Reed", False),
        ("Wei Li, Xin Wu and Anna Reed", "Li|Wu|Reed", False),
        ("Li, Wei, Xin Wu, and Anna M. Reed", "Li|Wu|Reed", False),
        ("Wei Li, Anna M. Reed", "Li|Reed", False),
        ("Wei Li, Xin Wu, Anna Reed, Bo Chen", "Li|Wu|Reed|Chen", False),
        ("Li, Wei; Wu, Xin; ", "Li|Wu", False),
        ("García Márquez, Gabriel José and Li, Wei", "García Márquez|Li", False),
        ("Li, Wei and {Food and Drug Administration}", "Li|Food and Drug Administration", False),
        ("Centers for Disease Control and Prevention", "Centers for Disease Control and Prevention", False),
        ("Li, W., Wu, X., ... Reed, A.", "Li|Wu|Reed", True),
        ("张伟，李娜、欧阳明,等", "张伟|李娜|欧阳明", True),
        ("Metal, A. and Etal, B.", "Metal|Etal", False),
        ("", "", False),
    ],
)
def test_a_list_is_read(text, families, cut):
    assert "|".join(author.family for author in parse_authors(text)) == families
    assert is_cut_short(text) == cut


SAME = [
    ("Müller, Jürgen", "Mueller J"),
    ("Müller, Jürgen", "Jurgen Muller"),
    ("Łukasz Kaiser", "Kaiser, Lukasz"),
    ("van der Berg, Jan", "Berg, Jan van der"),
    ("van der Berg, J.", "Vanderberg J"),
    ("De Souza, Ana", "Souza, A. de"),
    ("Le Quintrec, M.", "Le, Quintrec M."),
    ("O’Brien, Pat", "OBrien P"),
    ("Amer‐Yahia, Sihem", "Amer-Yahia S"),
    ("García Márquez, Gabriel", "Gabriel García Márquez"),
    ("García Márquez, G.", "García, Gabriel"),
    ("Zhang Wei", "Wei Zhang"),
    ("Zhang Wei", "Zhang, W."),
    ("Li Fei-Fei", "Fei-Fei Li"),
    ("Liu, Xiao-Feng", "Liu, Xiaofeng"),
    ("Liu XF", "Xiaofeng Liu"),
    ("ZHANG, WEI", "Zhang, W. M."),
    ("SMITH, JOHN", "Smith, J. A."),
    ("Reed, Anna M.", "Reed A"),
    ("Chris Manning", "Manning, Christopher D."),
    ("Bill Gates", "Gates, W."),
    ("J. Robert Oppenheimer", "Robert Oppenheimer"),
    ("King, Martin, Jr.", "Martin King"),
    ("{World Health Organization}", "WHO"),
    ("{OpenAI}", "OpenAI"),
    ("张伟", "张, 伟"),
    ("张伟", "Zhang, Wei"),
]
DIFFERENT = [
    ("Smith, John", "Smith, Jane"),
    ("Smith, J.", "Smith, K."),
    ("Smith JA", "Smith JB"),
    ("Smith, J.", "Smyth, J."),
    ("Wang, Yan", "Wang, Yang"),
    ("Wang, Wei", "Wang, Weiming"),
    ("Xu, L.", "Xue, L."),
    ("Li, Wei", "Liu, Wei"),
    ("Zhang, Wei", "Wei, L."),
    ("Rossi, Daniel", "Rossi, Daniela"),
    ("张伟", "张敏"),
    ("{World Health Organization}", "{World Trade Organization}"),
    ("{Reed Foundation}", "Smith, Anna"),
]


@pytest.mark.parametrize(("a", "b"), SAME + DIFFERENT)
def test_people_are_told_apart(a, b):
    x, y = parse_author(a), parse_author(b)
    assert same_person(x, y) == same_person(y, x) == ((a, b) in SAME)


def test_lists_are_compared():
    known = parse_authors("Li, Wei; Wu, Xin; Reed, Anna; The Lichen Group")
    assert same_authors(parse_authors("Wu X, Li W"), known)
    assert not same_authors(parse_authors("Li W, Moss B, Fern C"), known)
    assert [str(each) for each in strangers(parse_authors("Li W, Li W, Reed A"), known)] == ["Li, W"]


@given(st.lists(st.sampled_from([*",;.{}- ()张é1", " and ", "Li", "JR", "Jr", "van", "et al", "Group"])))
def test_any_text_is_read(pieces):
    text = "".join(pieces)
    authors = [*parse_authors(text), parse_author(text)]
    assert all(same_person(a, b) == same_person(b, a) for a in authors for b in authors)
