import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.evidence.references.parsing import is_plausible, parse_reference, reread
from litloop.evidence.references.splitting import split_references

TITLE = "Lichen growth on coastal granite"
STYLES = {
    "apa": f"Reed, A. B., van der Berg, J.-P., & Núñez, M. (2020). {TITLE}. Journal of Rock Ecology, 12(3), 45–67.",
    "apa in markdown": f"Reed, A. B., van der Berg, J., & Núñez, M. (2020, May 3). {TITLE}. *Journal of Rock Ecology*, *12*(3), 45-67.",
    "harvard": f"Reed, A.B., van der Berg, J. and Núñez, M. (2020) ‘{TITLE}’, Journal of Rock Ecology, 12(3), pp. 45–67.",
    "elsevier harvard": f"Reed, A.B., van der Berg, J., Núñez, M., 2020. {TITLE}. Journal of Rock Ecology 12, 45–67.",
    "elsevier numbered": f"A.B. Reed, J. van der Berg, M. Núñez, {TITLE}, Journal of Rock Ecology 12 (2020) 45–67.",
    "vancouver": f"Reed AB, van der Berg JP, Núñez M. {TITLE}. Journal of Rock Ecology. 2020 May 3;12(3):45-67.",
    "bmc": f"Reed AB, van der Berg JP, Núñez M: {TITLE}. Journal of Rock Ecology 2020, 12:45-67.",
    "springer": f"Reed AB, van der Berg JP, Núñez M (2020) {TITLE}. Journal of Rock Ecology 12:45–67",
    "lncs": f"Reed, A.B., van der Berg, J., Núñez, M.: {TITLE}. Journal of Rock Ecology 12(3), 45–67 (2020)",
    "nature": f"Reed, A. B., van der Berg, J. & Núñez, M. {TITLE}. Journal of Rock Ecology 12, 45–67 (2020).",
    "acs": f"Reed, A. B.; van der Berg, J.; Núñez, M. {TITLE}. Journal of Rock Ecology 2020, 12, 45–67.",
    "ieee": f"A. B. Reed, J.-P. van der Berg, and M. Núñez, “{TITLE},” Journal of Rock Ecology, vol. 12, no. 3, pp. 45–67, May 2020.",
    "chicago": f"Reed, Ann B., Jan van der Berg, and María Núñez. 2020. “{TITLE}.” Journal of Rock Ecology 12 (3): 45–67.",
    "chicago notes": f'Reed, Ann, Jan van der Berg, and María Núñez. "{TITLE}." Journal of Rock Ecology 12, no. 3 (2020): 45-67.',
    "acm": f"Ann B. Reed, Jan van der Berg, and María Núñez. 2020. {TITLE}. Journal of Rock Ecology 12, 3 (2020), 45–67.",
    "plain bibtex": f"Ann Reed, Jan van der Berg, and María Núñez. {TITLE}. Journal of Rock Ecology, 12(3):45–67, 2020.",
    "gb/t 7714": f"REED A B, VAN DER BERG J, NÚÑEZ M. {TITLE}[J]. Journal of Rock Ecology, 2020, 12(3): 45-67.",
}  # fmt: skip


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "link", ["", " https://doi.org/10.5555/ROCK.2019.1875", " doi:10.5555/rock.2019.1875."]
)
def test_every_style_reads_as_the_same_work(style, link):
    work = parse_reference(STYLES[style] + link)
    assert [author.family.lower() for author in work.authors] == ["reed", "van der berg", "núñez"]
    assert (work.title, work.year, work.venue) == (TITLE, 2020, "Journal of Rock Ecology")
    assert (work.volume, work.pages, work.more_authors) == ("12", "45-67", False)
    assert work.doi == ("10.5555/rock.2019.1875" if link else None)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Reed A, Wu X, et al. Do lichens age? J Ecol. 1999;3:1999-2004.", {"title": "Do lichens age?", "year": 1999, "more_authors": True}),
        ("Reed, A. (2020). E. coli vs. lichens: a U.S. survey. Oikos, 3, 1-2.", {"title": "E. coli vs. lichens: a U.S. survey"}),
        ("Reed, A., Wu, X., . . . Zhou, Q. (2020). Rock. Oikos, 3, 1-2.", {"title": "Rock", "more_authors": True}),
        ("Reed, A. (n.d.). Field notes. https://example.org/notes", {"year": None, "kind": "webpage", "title": "Field notes"}),
        ("Ann Reed. [n. d.]. Field notes. Oikos 3, 1-2.", {"year": None, "title": "Field notes"}),
        ("World Health Organization. (2021). Air quality guidelines. WHO Press.", {"title": "Air quality guidelines", "kind": "book"}),
        ("Reed, A. (Ed.). (2001). *Lichens* (2nd ed.). Moss Press.", {"authors": (), "title": "Lichens", "kind": "book"}),
        ("Reed, A. (2001). Soredia. In X. Wu (Ed.), Lichens (pp. 1-9). Moss Press.", {"kind": "chapter", "title": "Soredia"}),
        ("Ann Reed and Xin Wu. Rock nets. arXiv preprint arXiv:2001.01234v2, 2021.", {"arxiv": "2001.01234", "year": 2021, "kind": "article"}),
        ("A. Reed and X. Wu, Phys. Rev. Lett. 100, 123456 (2008).", {"title": "", "venue": "Phys. Rev. Lett.", "volume": "100", "year": 2008}),
        ("张伟, 李娜, 王芳, 等. 海岸花岗岩地衣的生长[J]. 生态学报, 2020, 40(3): 45-67.", {"title": "海岸花岗岩地衣的生长", "venue": "生态学报", "more_authors": True}),
        ("张伟．地衣学［M］．北京：科学出版社，2001．", {"title": "地衣学", "kind": "book", "year": 2001}),
        ("Reed A. Rain. Mon Weather Rev. 1987;115:1606. doi:10.1175/1520-0493(1987)115<1606:GARSPP>2.0.CO;2", {"doi": "10.1175/1520-0493(1987)115<1606:garspp>2.0.co;2"}),
        ("Reed A. Maps. 2015. https://example.org/maps. Accessed 3 May 2024.", {"year": 2015, "title": "Maps"}),
        ("A. Reed and B. Str ¨ om, “Rock,” Oikos, vol. 3, pp. 1–2, 2006.", {"title": "Rock", "more_authors": True}),
        ("10.5555/rock.1", {"doi": "10.5555/rock.1", "title": ""}),
    ],
)  # fmt: skip
def test_odd_references(typed, expected):
    work = parse_reference(typed)
    assert {name: getattr(work, name) for name in expected} == expected


@pytest.mark.parametrize(
    "prose",
    [
        "In 2020, we measured growth at twelve sites. It was slow.",
        "Growth was slowest in 2020. We do not know why.",
        "Reed (2020) found that lichens grow slowly. We agree.",
        "Lichens grow slowly (Reed, 2020). Mosses do not.",
    ],
)
def test_prose_is_not_taken_for_a_reference(prose):
    assert not is_plausible(parse_reference(prose))


def test_a_record_shows_where_a_title_with_full_stops_ends():
    typed = "Reed A. Industry 4.0. A field guide. J Ecol. 2020;3:1-2."
    reading = reread(typed, parse_reference(typed), "Industry 4.0. A field guide")
    assert (reading.title, reading.venue) == ("Industry 4.0. A field guide", "J Ecol")


def test_a_record_whose_title_is_only_part_of_the_typed_one_changes_nothing():
    typed = f"Reed A. Rapid {TITLE.lower()}. J Ecol. 2020;3:1-2."
    assert reread(typed, parse_reference(typed), TITLE).title.startswith("Rapid")


def entries(style):
    return [
        STYLES[style].replace("Reed", name).replace("REED", name.upper())
        for name in ("Adams", "Öz", "Reed", "Young")
    ]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("marker", ["", "[{}] ", "{}. ", "- "])
@pytest.mark.parametrize("width", [45, 70, 1000])
def test_a_list_is_separated_however_it_is_marked_and_wrapped(style, marker, width):
    wrapped = [
        textwrap.fill(marker.format(n) + entry, width, break_on_hyphens=False)
        for n, entry in enumerate(entries(style), 1)
    ]
    assert [item.text for item in split_references("\n".join(wrapped))] == entries(style)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Reed A. Rock. Oikos 2020;3:\n4. Next\n2. Wu X. Moss. 2019.", [("1", "Reed A. Rock. Oikos 2020;3: 4. Next"), ("2", "Wu X. Moss. 2019.")]),
        ("[1] Rock. 2020.\n[3] Moss. 2019.", [("1", "Rock. 2020."), ("3", "Moss. 2019.")]),
        ("1. Rock. 2020.\n1. Moss. 2019.", [("1", "Rock. 2020."), ("2", "Moss. 2019.")]),
        ("[RW20] Rock. 2020.\n[Wu19a] Moss. 2019.", [("RW20", "Rock. 2020."), ("Wu19a", "Moss. 2019.")]),
        ("[1] Li-\nchens. 2020. doi:10.5555/ab-\ncd.\n12", [("1", "Lichens. 2020. doi:10.5555/ab-cd.12")]),
        ("Reed, Ann. 2020. Rock. Oikos.\n———. 2021. Moss. Oikos.", [("", "Reed, Ann. 2020. Rock. Oikos."), ("", "Reed, Ann. 2021. Moss. Oikos.")]),
        ("[1] Rock. 2020.\n© 2024 by the authors", [("1", "Rock. 2020.")]),
        ("https://doi.org/10.5555/a\n10.5555/b", [("", "https://doi.org/10.5555/a"), ("", "10.5555/b")]),
    ],
)  # fmt: skip
def test_odd_lists(text, expected):
    assert [(item.label, item.text) for item in split_references(text)] == expected


PIECES = [
    *"\n\n .,;:()[]“”*-–&?/",
    "Reed",
    "A.",
    "et al.",
    "2020",
    "1. ",
    "and",
    "张伟",
    "[J]",
    "doi:10.1/",
    "———",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_splits_and_reads_without_error(text):
    for item in split_references(text):
        assert item.line <= text.count("\n")
        assert parse_reference(item.text).year in (None, *range(1500, 2100))
