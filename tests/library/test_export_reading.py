import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.errors import InputError
from litloop.library import formats
from litloop.library.formats import NotAnExportError, read_records
from litloop.library.formats.attachments import find_pdfs
from litloop.library.formats.latex import to_unicode
from tests.support import needs

TITLE = "Lichen growth on coastal granite"
# What stands before the records, and one record.
SAMPLES = {
    "a.bib": (
        '@string{jl = "J. Lichens"}\n@preamble{"x"}\n',
        '@Article(reed:20,\n author = "Reed, Ann and Bo M{\\"u}ller",\n title = "Lichen growth " #'
        " {on coastal\n"
        " {g}ranite}, title = {Again},\n % a remark\n journal = JL, year = 2020, doi = {10.1000/AB\\_1})\n",
    ),
    "a.ris": (
        "Provider: somebody\n\n",
        "TY  -  JOUR\nA1  - Reed, Ann\nA1  - Müller, Bo\nT1  - Lichen growth on\ncoastal granite\n"
        "JO  - J. Lichens\nY1  - 2020/05//\nDO  - https://doi.org/10.1000/AB_1\nER  -\n\n",
    ),
    "wos.txt": (
        "FN Clarivate\nVR 1.0\n",
        "PT J\nAU Reed, A\n   Muller, B\nAF Reed, Ann\n   Müller, Bo\n"
        "TI Lichen growth on\n   coastal granite\n"
        "SO J. Lichens\nCR Other, 1999, DOI 10.1000/other\nPY 2020\nDI 10.1000/AB_1\nER\n\n",
    ),
    "pubmed.txt": (
        "",
        f"PMID- 123\nDP  - 2020 May\nTI  - {TITLE}\nLID - S01 [pii]\nLID - 10.1000/AB_1 [doi]\n"
        "FAU - Reed, Ann\n"
        "AU  - Reed A\nFAU - Müller, Bo\nAU  - Müller B\nJT  - J. Lichens\n\n",
    ),
    "a.enw": (
        "",
        f"%0 Journal Article\n%A Reed, Ann\n%A Müller, Bo\n%T {TITLE}\n%J J. Lichens\n%D 2020\n"
        "%R 10.1000/AB_1\n\n",
    ),
    "cnki.txt": (
        "",
        f"RT Journal Article\nA1 Reed, Ann;Müller, Bo;\nT1 {TITLE}\nJF J. Lichens\nYR 2020\nvo \n"
        "DO 10.1000/AB_1\n\n",
    ),
    "a.net": (
        "",
        f"{{Reference Type}}: Journal Article\n{{Title}}: {TITLE}\n{{Author}}: Ann Reed;Bo Müller\n"
        "{Journal}: J. Lichens\n{Year}: 2020\n{DOI}: 10.1000/AB_1\n\n",
    ),
    "scopus.csv": (
        "Authors,Author full names,Title,Year,Source title,DOI\n",
        f'Reed A.; Müller B.,"Reed, Ann (571); Müller, Bo (572)",{TITLE},2020,J. Lichens,10.1000/AB_1\n',
    ),
    "excel.csv": (
        "My search;;;;\n\n TITLE ;AUTHORS;year;Journal;doi\n;;;;\n",
        f'{TITLE};"Ann Reed, Bo Müller";2020.0;J. Lichens;doi:10.1000/AB_1.\n\n',
    ),
    "savedrecs.txt": (
        "PT\tAU\tTI\tSO\tAB\tPY\tDI\n",
        f'J\tReed, Ann; Müller, Bo\t{TITLE}\tJ. Lichens\t"Open quote\t2020\t10.1000/AB_1\t\n',
    ),
    "a.xml": (
        '<?xml version="1.0"?><xml><records>',
        "<record><contributors><authors><author>Reed, Ann</author><author>Müller, Bo</author></authors>"
        "</contributors><titles><title><style>Lichen </style><style>growth on coastal granite</style></title>"
        "<secondary-title>J. Lichens</secondary-title></titles><dates><year>2020</year></dates>"
        "<electronic-resource-num>10.1000/AB_1</electronic-resource-num></record>\n",
    ),
    "a.jsonl": (
        "",
        f'{{"id": "r", "title": "<i>Lichen</i>{TITLE[6:]}", "container-title": ["J. Lichens"], "DOI": '
        '"10.1000/AB_1", "author": [{"family": "Reed", "given": "Ann"}, '
        '{"family": "Müller", "given": "Bo"}], '
        '"issued": {"raw": "May 2020"}}\n',
    ),
}


def read(folder, name, text, **options):
    (folder / name).write_bytes(text.encode())
    return read_records(folder / name, **options)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_every_format_gives_the_same_record(tmp_path, name, mark, newline):
    head, record = SAMPLES[name]
    reading = read(tmp_path, name, mark + (head + 2 * record).replace("\n", newline))
    assert not reading.problems
    assert [
        (work.title, [str(author) for author in work.authors], work.year, work.venue, work.doi)
        for work in (entry.work for entry in reading.entries)
    ] == 2 * [(TITLE, ["Reed, Ann", "Müller, Bo"], 2020, "J. Lichens", "10.1000/ab_1")]


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("a.bib", "@article{bad, title = {Never {closed},\n"),
        ("a.ris", "TY  - JOUR\nVL  - 3\nER  -\n"),
        ("scopus.csv", 'Lee B.,"Lee, B,Never closed,2021,J,10.1000/x\n'),
        ("scopus.csv", "Lee B.,Lee,One, comma,2021,J,10.1000/x\n"),
        ("a.xml", "<record><titles><title>R & D</titles>\n"),
        ("a.jsonl", '{"id": "x", "title": "No end, "author": [{"family": "A"}, {"family": "B"}]}\n'),
    ],
)
def test_a_broken_record_costs_only_itself(tmp_path, name, broken):
    head, record = SAMPLES[name]
    reading = read(tmp_path, name, head + record + broken + record)
    assert [entry.work.title for entry in reading.entries] == [TITLE, TITLE]
    assert [problem.line for problem in reading.problems] == [(head + record).count("\n") + 1]


@pytest.mark.parametrize(("name", "lost"), [("a.ris", "ER  -\n"), ("a.enw", "%0 Journal Article\n")])
def test_a_lost_first_or_last_line_joins_no_records(tmp_path, name, lost):
    head, record = SAMPLES[name]
    reading = read(tmp_path, name, head + record + record.replace(lost, "") + record)
    assert [len(entry.work.authors) for entry in reading.entries] == [2, 2, 2]


def test_a_file_that_is_cut_off_says_so(tmp_path):
    record = SAMPLES["a.ris"][1]
    reading = read(tmp_path, "a.ris", record + record[:75])
    assert len(reading.entries) == 1
    assert "ends inside" in reading.problems[0].reason


@pytest.mark.parametrize("name", SAMPLES)
@given(
    cut=st.tuples(st.integers(0, 600), st.integers(0, 30)),
    noise=st.text('{}[]"\\,;\t\n@%<>#=$ a1', max_size=6),
)
def test_damage_never_crashes_a_reader(tmp_path, name, cut, noise):
    text = SAMPLES[name][0] + 3 * SAMPLES[name][1]
    try:
        reading = read(tmp_path, name, text[: cut[0]] + noise + text[sum(cut) :])
    except NotAnExportError:
        return
    assert all(1 <= item.line <= text.count("\n") + 7 for item in reading.entries + reading.problems)


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"Mart{\'{\i}}n \v Simon Gau\ss{} {\L}\k{a}ka \c{c}", "Martín Šimon Gauß Łąka ç"),
        (r"{The {\em in vivo} \textit{DNA}} R\&D, 5\%", "The in vivo DNA R&D, 5%"),
        (r"$\alpha$-decay of CO$_2$ at $10^{-3}$ and 10$^6$", "α-decay of CO2 at 10⁻³ and 10⁶"),
        ("From $5 to $10, or ~7, by A.~Reed", "From $5 to $10, or ~7, by A. Reed"),
        (r"``Yes''---1--2 in \LaTeX\ and \Prolog", "“Yes”—1–2 in LaTeX and Prolog"),
    ],
)
def test_latex_becomes_plain_text(latex, plain):
    assert to_unicode(latex) == plain


def test_bibtex_names_references_and_comments(tmp_path):
    text = r"""
    @inproceedings{a, title={A}, crossref={P}, doi={10.1175/1520-0493(1987)115<1606:GARSPP>2.0.CO;2},
      author={{Barnes and Noble, Inc.} and Jan van der Berg and Ana {Garc\'ia Ruiz} and others}}
    % @article{gone, title={Commented out}}
    @proceedings{p, title={Lichens 99}, year=1999, doi={10.1000/whole}}
    @misc{old, crossref={p}}"""
    part, _, old = (entry.work for entry in read(tmp_path, "a.bib", text).entries)
    assert [author.family for author in part.authors] == [
        "Barnes and Noble, Inc.",
        "van der Berg",
        "García Ruiz",
    ]
    assert (part.more_authors, part.venue, part.year) == (True, "Lichens 99", 1999)
    assert part.doi == "10.1175/1520-0493(1987)115<1606:garspp>2.0.co;2"
    assert (old.citekey, old.title) == ("old", "Lichens 99")


def test_csl_keys_are_kept_unless_they_are_links(tmp_path):
    items = [{"id": key, "type": "article", "title": "T"} for key in ("reed", 7, "http://zotero.org/items/X")]
    works = [entry.work for entry in read(tmp_path, "a.json", json.dumps(items)).entries]
    assert [(work.citekey, work.kind) for work in works] == [(key, "article") for key in ("reed", "7", "")]


def test_a_list_of_dois(tmp_path):
    text = "My list\n10.1000/a;2\n- https://doi.org/10.1000/B.\ndoi: 10.1000/c, 10.1000/d\n"
    text += "nonsense\n2101.00001\n"
    reading = read(tmp_path, "list.txt", text)
    found = [entry.work.doi or entry.work.arxiv for entry in reading.entries]
    assert found == ["10.1000/a;2", "10.1000/b", "10.1000/c", "10.1000/d", "2101.00001"]
    assert [problem.line for problem in reading.problems] == [5]


def test_a_paper_that_shows_records_is_not_an_export(tmp_path):
    text = f"{TITLE}\ndoi:10.1000/a\n" + 20 * "Lichens grow slowly on rock.\n" + "@article{a, title={A}}\n"
    with pytest.raises(NotAnExportError):
        read(tmp_path, "paper.txt", text)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gb18030"])
def test_another_encoding_is_named_by_the_user(tmp_path, encoding):
    path = tmp_path / "cnki.txt"
    path.write_text("RT Journal Article\nA1 王芳;李明\nT1 地衣的生长\n", encoding=encoding)
    with pytest.raises(InputError, match="--encoding"):
        read_records(path)
    assert read_records(path, encoding=encoding).entries[0].work.title == "地衣的生长"


def test_limits_are_stated(tmp_path):
    with (tmp_path / "huge.ris").open("wb") as file:
        file.truncate(formats.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="limit is 200 MB"):
        read_records(tmp_path / "huge.ris")
    assert "limit" in read(tmp_path, "a.bib", f"@misc{{a, title={{{'x' * 6000}}}}}").problems[0].reason


@pytest.mark.parametrize(
    "value",
    [
        "files/12/a b.pdf",
        ":files/12/a b.pdf:PDF;:other.epub:ePUB",
        r"Snapshot:x.html:text/html;Full Text:D\:\\zotero\\files\\12\\a b.pdf:application/pdf",
        r":C$\backslash$:/Users/ann/files/12/a b.pdf:pdf",
        r"C:\Users\ann\files\12\a b.pdf",
        "file://{folder}/files/12/a%20b.pdf",
        "internal-pdf://files/12/a b.pdf",
    ],
)
def test_named_pdfs_are_found(tmp_path, value):
    pdf = tmp_path / "files" / "12" / "a b.pdf"
    pdf.parent.mkdir(parents=True)
    pdf.touch()
    assert find_pdfs([value.replace("{folder}", tmp_path.as_posix())], tmp_path / "a.bib") == (pdf,)


def test_real_exports_are_read_whole():
    folder = needs.data("exports")
    with (folder / "INDEX.tsv").open(encoding="utf-8") as index:
        expected = {row["file"]: (int(row["records"]), []) for row in csv.DictReader(index, delimiter="\t")}
    readings = {name: read_records(folder / name) for name in expected}
    assert {name: (len(reading.entries), reading.problems) for name, reading in readings.items()} == expected


@pytest.mark.parametrize(
    "names",
    [("wos_plaintext.txt", "wos_tab_utf8.txt"), ("scopus.ris", "scopus.csv"), ("embase.ris", "zotero.csv")],
)
def test_one_search_in_two_formats_gives_the_same_values(names):
    first, second = (
        {
            (work.title, work.year, work.doi, tuple(author.family for author in work.authors))
            for work in (entry.work for entry in read_records(needs.data(f"exports/{name}")).entries)
        }
        for name in names
    )
    assert first == second
