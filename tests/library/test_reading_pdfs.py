import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.errors import InputError
from litloop.library.papers import read_paper, read_pdf
from tests.support import needs
from tests.support.pdfs import Line, paper, pdf

TITLE = "Lichen growth on coastal granite"
HEAD = Line(TITLE, size=18)
BODY = "Thallus diameter rose by 12% over five years on north-facing rock, and less elsewhere. " * 4
ENTRIES = [
    "1. Marsh J, Okafor T. Moss on slate. J Bryol. 2010;12:33-41.",
    "2. Ito K, Brandt L. Salt spray and crusts. Lichenologist. 2014;46:101-9.",
    "3. Vance P. Slow growth. Oecologia. 1998;7:1-8.",
]


def read(*pages, **options):
    return read_pdf(pdf(*pages, **options), "folder/scan 7.pdf")


def small(*texts, y=150):
    return [Line(text, size=8, y=y - 10 * row) for row, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("lines", "claimed", "title"),
    [
        ([HEAD], "Microsoft Word - draft3.doc", TITLE),
        ([HEAD], "pone.0115884 1..14", TITLE),
        ([HEAD], "Instructions for authors of the proceedings", TITLE),
        ([Line(TITLE.upper(), size=18)], TITLE, TITLE),
        ([Line("Lichen growth on", size=18), Line("coastal granite*", size=18)], "Lichen growth on", TITLE),
        ([Line("Research Article", size=22), HEAD], "", TITLE),
        ([Line("Journal of Coastal Botany", size=24), HEAD], "Journal of Coastal Botany", TITLE),
        ([Line("Shore Ecology 12 (2020) 1-9", size=7), Line("Shore Ecology", size=22), HEAD], "", TITLE),
        ([Line("arXiv:2101.01234v2 [q-bio.PE] 5 Jan 2021", 20, 30, 300, sideways=True), HEAD], "", TITLE),
        ([Line("大熊猫乳汁成分的变化", size=18)], "", "大熊猫乳汁成分的变化"),
        ([], "", "scan 7"),
    ],
)
def test_the_title_is_the_papers_own(lines, claimed, title):
    assert read([*lines, BODY], metadata={"Title": claimed}).work.title == title


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        (small("DOI: 10.1234/Shore.2020.17"), "10.1234/shore.2020.17"),
        (small("Shore Ecol (2020) 12:1-9 https://doi.org/10.1234/s17", y=760), "10.1234/s17"),
        (small(f"Citation: Reed A (2020) {TITLE}. doi:10.1234/journal.", "0017"), "10.1234/journal.0017"),
        (
            small("© 2020 The Authors, who reserve no rights. doi:10.1234/sho", "re.2020.17"),
            "10.1234/shore.2020.17",
        ),
        (
            small("doi:10.1175/1520-0493(1987)115<1606:GARSPP>2.0.CO;2"),
            "10.1175/1520-0493(1987)115<1606:garspp>2.0.co;2",
        ),
        (
            ["As Marsh showed (doi:10.9999/cited.1), moss is slower.", *small("doi:10.1234/s17")],
            "10.1234/s17",
        ),
        (["As Marsh showed (doi:10.9999/cited.1), moss is slower."], None),
        (small("1 Marsh, J. (2010). Moss on slate. https://doi.org/10.9999/cited.1", y=50), None),
        (
            small("1 Marsh, J. et al. (2010). Moss on slate. J Bryol.", "https://doi.org/10.9999/cited.1"),
            None,
        ),
        (small("Comment on: https://doi.org/10.9999/cited.1", y=760), None),
        (small("https://doi.org/10.5281/zenodo.123456"), None),
        (small("https://doi.org/10.1145/nnnnnnn.nnnnnnn"), None),
        (small("doi:10.1371/journal.pone."), None),
    ],
)
def test_the_doi_is_the_papers_own_or_none(lines, doi):
    assert read([HEAD, BODY, *lines]).work.doi == doi


def test_a_table_by_year_keeps_its_years():
    rows = [f"{year} north face 12.5 mm" for year in range(1990, 2020)]
    assert read(rows).text.pages[0].split() == " ".join(rows).split()


def test_the_end_of_the_article_before_lends_no_doi():
    assert read([BODY * 6, Line("10.9999/before.1", size=8), HEAD, BODY]).work.doi is None


def test_an_arxiv_stamp_gives_id_and_year_and_a_cited_id_does_not():
    stamp = Line("arXiv:2101.01234v2 [q-bio.PE] 5 Jan 2021", 20, 30, 300, sideways=True)
    stamped = read([HEAD, BODY, stamp])
    assert (stamped.work.arxiv, stamped.work.year) == ("2101.01234", 2021)
    assert "arXiv" not in stamped.text.pages[0]
    cited = read([HEAD, BODY, "See arXiv:1901.00001v1 and Marsh (2010) 3: 4 for more."]).work
    assert (cited.arxiv, cited.year) == (None, None)


@pytest.mark.parametrize(
    ("byline", "claimed", "families"),
    [
        (["Ann Reed1,2*, Bo van der Berg2 and José Ortiz-Luna3"], "", ["Reed", "van der Berg", "Ortiz-Luna"]),
        (["Ann Reed and Bo Li", "Bergen Marine Station"], "", ["Reed", "Li"]),
        (["ANN B. REED", "University of Bergen"], "", ["Reed"]),
        (["王小明1, 李华2"], "", ["王小明", "李华"]),
        (["A Systematic Review"], "", []),
        (["Northern Shores Revisited"], "", []),
        ([], "Office Typist", []),
    ],
)
def test_authors_are_read_only_when_they_are_plain(byline, claimed, families):
    lines = [HEAD, *(Line(text, size=12) for text in byline), "Abstract", BODY]
    assert [author.family for author in read(lines, metadata={"Author": claimed}).work.authors] == families


def test_a_sentence_runs_on_across_a_page_break():
    def page(number, *lines):
        head = Line(f"Reed et al. Shore Ecology 12 (2020) {100 + number}", size=8, y=760)
        return [head, *lines, Line(f"Page {number} of 3", size=8, y=40)]

    first = page(
        1,
        HEAD,
        BODY,
        "Growth was slowest where the spray from winter storms reached the",
        *small("1 A note."),
    )
    second = page(2, Line("Figure 1. The shore in winter.", size=8), "bare rock on most days.", BODY)
    pages = read(first, second, page(3, "The end came soon.")).text.pages
    assert pages[0].endswith("storms reached the")
    assert pages[1].startswith("bare rock on most days.")
    assert "1 A note." in pages[0]
    assert "The shore in winter." in pages[1]
    assert pages[2] == "The end came soon."


def test_text_that_repeats_from_page_to_page_is_not_taken_for_a_running_head():
    pages = [f"In year {year} the thallus grew by {year + 3} mm on the north face." for year in (1, 2, 3)]
    assert read(*pages).text.pages == tuple(pages)


@pytest.mark.parametrize("form", ["{number} {text}", "{text} {number}"])
def test_a_manuscripts_line_numbers_are_dropped(form):
    rows = [form.format(number=number, text="the crust spread over the rock and") for number in range(10, 40)]
    assert not any(map(str.isdigit, read(rows).text.pages[0]))


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("a key ingre-\ndient of it", "a key ingredient of it"),
        ("north-facing and then north-\nfacing rock", "north-facing and then north-facing rock"),
        ("levels of anti-\nTNF and IL-\n6 rose", "levels of anti-TNF and IL-6 rose"),
        ("from 10-\n20 mm", "from 10-20 mm"),
        ("the ﬁrst eﬀect", "the first effect"),
        ("where \ud835 is 𝑥 and\x07 so on", "where is x and so on"),
        ("by M¨uller and Brostr ¨ om", "by Müller and Broström"),
        ("5 \uf0b1 2 \uf06dm, or 5\x0110 in all", "5 ± 2 μm, or 5 10 in all"),
        ("大熊猫乳汁的成分在产后\n三十天内逐渐变化。", "大熊猫乳汁的成分在产后三十天内逐渐变化。"),
    ],
)
def test_print_becomes_plain_prose(printed, expected):
    assert read(BODY, printed).text.pages[1] == expected


@pytest.mark.parametrize(
    "heading", ["References", "7. REFERENCES", "R E F E R E N C E S", "Literature Cited", "参考文献", None]
)
def test_the_reference_list_is_not_evidence_and_an_appendix_is(heading):
    listed = [*([Line(heading, size=12)] if heading else []), *ENTRIES]
    found = read([HEAD, BODY], listed, [Line("Appendix A", size=12), "The plots were 2 m wide in 2019."])
    assert found.text.pages[1:] == ("", "Appendix A\nThe plots were 2 m wide in 2019.")
    assert (found.references.splitlines(), found.references_page) == (ENTRIES, 2)


@pytest.mark.parametrize(
    ("inside", "kept"),
    [
        ([Line("Table 2. Plots by aspect.", size=9), Line("North 14 South 9", size=9)], True),
        (["Chapter 1, 7-40."], False),
        (["Supplementary material, p. 3."], False),
    ],
)
def test_the_list_goes_on_after_an_interruption(inside, kept):
    found = read([HEAD, BODY], [Line("References", size=12), ENTRIES[0], *inside, *ENTRIES[1:]])
    assert found.references.endswith(ENTRIES[-1])
    assert "Salt spray" not in found.text.pages[1]
    assert bool(found.text.pages[1]) == kept


def test_the_word_references_alone_cuts_nothing():
    found = read([HEAD, "Contents", "Methods", "References", "Index", BODY])
    assert found.references == ""
    assert "Thallus diameter" in found.text.pages[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf("", ""), "no text layer"),
        (pdf(*[[Line("Downloaded from the archive by a reader on 3 May", y=20)]] * 3), "no text layer"),
        (pdf("!#$% &'() *+,- " * 40), "fonts"),
        (paper(TITLE, BODY)[:900], "truncated"),
        (pdf(BODY, encrypted=True), "encrypted"),
        (b"<!DOCTYPE html><title>Just a moment</title>", "web page"),
        (b"PK\x03\x04", "not a PDF"),
        (b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_pdf_costs_one_line_with_the_cause(content, cause):
    with pytest.raises(InputError, match=rf"^a\.pdf [^\n]*{cause}[^\n]*$"):
        read_pdf(content, "a.pdf")


def test_an_oversize_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(301_000_000)
    with pytest.raises(InputError, match="limit is 300 MB"):
        read_paper(tmp_path / "huge.pdf")


PIECES = st.sampled_from(
    [*ENTRIES, "References", "Table 1.", "doi:10.1234/", "a-", "-", "12", "Ann Reed and", TITLE]
)
LINES = st.builds(
    Line,
    PIECES | st.text(st.characters(), min_size=1, max_size=30),
    st.sampled_from([0, 8, 10, 18]),
    st.integers(0, 600),
    st.none() | st.integers(0, 792),
    st.booleans(),
)


@given(st.lists(st.lists(LINES, max_size=12), max_size=3), st.text(max_size=20))
def test_any_layout_keeps_its_page_numbers_and_can_be_stored(pages, claimed):
    found = read(*pages, BODY, metadata={"Title": claimed, "Author": claimed})
    assert len(found.text.pages) == len(pages) + 1
    assert found.text.digest
    assert found.work.model_dump_json()


@given(st.data())
def test_a_corrupted_file_is_read_or_refused(data):
    content = bytearray(paper(TITLE, BODY, references=ENTRIES))
    for place in data.draw(st.lists(st.integers(0, len(content) - 1), max_size=30)):
        content[place] = data.draw(st.integers(0, 255))
    try:
        assert read_pdf(bytes(content), "a.pdf").work.title
    except InputError as error:
        assert str(error).startswith("a.pdf ")


def test_published_papers_get_their_own_title_and_doi():
    folder = needs.data("pdfs")
    with (folder / "INDEX.tsv").open(encoding="utf-8") as file:
        readable = [row for row in csv.DictReader(file, delimiter="\t") if "no text" not in row["features"]]
    for truth in readable:
        found = read_paper(folder / truth["file"])
        printed = truth["doi"].startswith("10.") and "inferred" not in truth["doi"]
        assert found.work.title.replace("‐", "-") == truth["title"]
        assert found.work.doi == (truth["doi"] if printed else None)
        assert found.references
        assert found.references[-40:].replace("\n", " ") not in " ".join(found.text.pages)


def test_signs_that_a_font_keeps_at_the_places_of_digits_are_restored():
    text = " ".join(read_paper(needs.data("pdfs/plos_frogs.pdf")).text.pages)
    for printed in ("(n=30)", "SVL=37.4", "31.3−48.3", "4>3>5>2>1", "~100"):
        assert printed in text
