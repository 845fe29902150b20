import textwrap
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.evidence.references.parsing import is_plausible, parse_reference, reread
from litloop.evidence.references.splitting import split_references

TITLE = "Lichen growth on coastal granite"
SAMPLES = tomllib.loads(Path(__file__).with_name("typed_references.toml").read_text(encoding="utf-8"))
STYLES = SAMPLES["styles"]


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


@pytest.mark.parametrize("sample", SAMPLES["odd"], ids=lambda sample: sample["typed"][:50])
def test_odd_references(sample):
    work = parse_reference(sample["typed"])
    read = {name: getattr(work, name) or "" for name in sample if name != "typed"}
    assert read | {"typed": sample["typed"]} == sample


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
        (
            "1. Reed A. Rock. Oikos 2020;3:\n4. Next\n2. Wu X. Moss. 2019.",
            [("1", "Reed A. Rock. Oikos 2020;3: 4. Next"), ("2", "Wu X. Moss. 2019.")],
        ),
        ("[1] Rock. 2020.\n[3] Moss. 2019.", [("1", "Rock. 2020."), ("3", "Moss. 2019.")]),
        ("1. Rock. 2020.\n1. Moss. 2019.", [("1", "Rock. 2020."), ("2", "Moss. 2019.")]),
        ("[RW20] Rock. 2020.\n[Wu19a] Moss. 2019.", [("RW20", "Rock. 2020."), ("Wu19a", "Moss. 2019.")]),
        ("[1] Li-\nchens. 2020. doi:10.5555/ab-\ncd.\n12", [("1", "Lichens. 2020. doi:10.5555/ab-cd.12")]),
        (
            "Reed, Ann. 2020. Rock. Oikos.\n———. 2021. Moss. Oikos.",
            [("", "Reed, Ann. 2020. Rock. Oikos."), ("", "Reed, Ann. 2021. Moss. Oikos.")],
        ),
        ("[1] Rock. 2020.\n© 2024 by the authors", [("1", "Rock. 2020.")]),
        (
            "Reed, A. (2020). Rock. Oikos, 3.\nWu X. Moss. Oikos. 2019;1:2.\n"
            "张伟.地衣学[M].北京:科学出版社,2001.",
            [
                ("", "Reed, A. (2020). Rock. Oikos, 3."),
                ("", "Wu X. Moss. Oikos. 2019;1:2."),
                ("", "张伟.地衣学[M].北京:科学出版社,2001."),
            ],
        ),
        (
            "Ann Reed. Rock. 2011. doi: 10.5555/a.2011.\n16. URL https://example.org/a.",
            [("", "Ann Reed. Rock. 2011. doi: 10.5555/a.2011.16. URL https://example.org/a.")],
        ),
        ("[Gö16] Rock. 2016.\n[BCD+19] Moss. 2019.", [("Gö16", "Rock. 2016."), ("BCD+19", "Moss. 2019.")]),
        ("https://doi.org/10.5555/a\n10.5555/b", [("", "https://doi.org/10.5555/a"), ("", "10.5555/b")]),
    ],
)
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
