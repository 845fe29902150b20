"""Every kind of manuscript becomes Markdown with Pandoc citations, and remembers where its words stood."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.errors import InputError
from litloop.evidence.citations import cited_keys
from litloop.evidence.manuscripts.reading import read_manuscript
from litloop.evidence.references.reference import Place

NUMBERED = "\n\n# References\n\n" + "".join(
    f"{number}. {name} A. Lichens of the {number}th shore. Oikos. 2020;{number}:1-9.\n"
    for number, name in enumerate(["Reed", "Wu", "Ito", "Diaz", "Kaya"], 1)
)
NAMED = """

## References

Reed, A. (2020). Rock. Oikos, 1, 1-9.

Reed, A., & Wu, X. (2020). Moss. Oikos, 2, 1-9.

Reed, A., Wu, X., & Ito, K. (2020). Rain. Oikos, 3, 1-9.

van der Berg, J. (2019a). Salt. Oikos, 4, 1-9.

van der Berg, J. (2019b). Wind. Oikos, 5, 1-9.

Müller, K. (2018). Snow. Oikos, 6, 1-9.

World Health Organization. (2021). Air. WHO Press.

张伟, 李娜, 王芳. (2017). 地衣. 生态学报, 7, 1-9.
"""


@pytest.fixture
def read(root):
    def written(text, name="paper.md", **others):
        for other, content in {name: text, **{f"{stem}.tex": body for stem, body in others.items()}}.items():
            (root / other).write_text(content, encoding="utf-8")
        return read_manuscript(root / name)

    return written


def words(manuscript):
    return " ".join(manuscript.body.text.split())


@pytest.mark.parametrize(
    ("typed", "tied"),
    [
        ("It grows [1].", "It grows [@1]."),
        ("It grows [1, 3–5].", "It grows [@1; @3; @4; @5]."),
        ("It grows [1]–[3], [5].", "It grows [@1; @2; @3; @5]."),
        (r"It grows \[2\].", "It grows [@2]."),
        ("It grows [2, p. 14].", "It grows [@2]."),
        ("It grows.[2] It dies.", "It grows [@2]. It dies."),
        ("It grows.^1,2^ Its area is 3 m^2^.", "It grows [@1; @2]. Its area is 3 m^2^."),
        ("It grows<sup>1-3</sup>.", "It grows [@1; @2; @3]."),
        ("It grows¹⁻³ over 10³ years.", "It grows [@1; @2; @3] over 10³ years."),
        ("It grows (1, 2) and dies (3).", "It grows [@1; @2] and dies [@3]."),
        ("We (1) look and (2) count [3].", "We (1) look and (2) count [@3]."),
        ("地衣生长缓慢[1-2]。", "地衣生长缓慢 [@1; @2]。"),
        ("On [0, 1] and [140, 180], x[1] grows [1].", "On [0, 1] and [140, 180], x[1] grows [@1]."),
        ("See [1](https://example.org) and [2].", "See [1](https://example.org) and [@2]."),
    ],
)
def test_numbers_are_tied_to_entries(read, typed, tied):
    manuscript = read(typed + NUMBERED)
    assert (words(manuscript), manuscript.dangling) == (tied, [])


@pytest.mark.parametrize(
    ("typed", "tied"),
    [
        ("It grows (Reed, 2020).", "It grows [@reed2020rock]."),
        ("It grows (Reed & Wu, 2020; Reed et al. 2020).", "It grows [@reed2020moss; @reed2020rain]."),
        ("In Europe, Reed and Wu (2020, p. 4) saw it.", "In Europe, Reed and Wu [@reed2020moss] saw it."),
        ("As Reed\net al. (2020) say.", "As Reed et al. [@reed2020rain] say."),
        ("It grows (van der Berg, 2019a, b).", "It grows [@vanderberg2019salt; @vanderberg2019wind]."),
        ("Van der Berg's (2019b) view.", "Van der Berg's [@vanderberg2019wind] view."),
        ("It grows (e.g., Mueller 2018: 12).", "It grows [@muller2018snow]."),
        ("It grows (n = 12; see Müller, 2018).", "It grows (n = 12) [@muller2018snow]."),
        ("据 Reed 等人 (2020) 报道。", "据 Reed 等人 [@reed2020rain] 报道。"),
        ("用BERT的Reed等人（2020）。", "用BERT的Reed等人[@reed2020rain]。"),
        ("It harms (WHO, 2021).", "It harms [@who2021air]."),
        (
            "We sampled (May 2020) and (in 2019) again (Reed 2020).",
            "We sampled (May 2020) and (in 2019) again [@reed2020rock].",
        ),
    ],
)
def test_authors_and_years_are_tied_to_entries(read, typed, tied):
    manuscript = read(typed + NAMED)
    assert (words(manuscript), manuscript.dangling) == (tied, [])


@pytest.mark.parametrize(
    "typed",
    [
        "地衣生长缓慢（张伟等，2017）。",
        "据张伟等（2017）报道，地衣生长缓慢。",
        "甲、等人（2016）与张伟等（2017）。",
    ],
)
def test_chinese_authors_are_tied(read, typed):
    manuscript = read(typed + NAMED)
    assert cited_keys(manuscript.body.text) == [manuscript.references[-1].key]


@pytest.mark.parametrize(
    ("text", "typed", "sure"),
    [
        ("One [1].\nTwo [9]." + NUMBERED, "[9]", True),
        ("One.\nTwo [1].", "[1]", True),
        ("One.\nTwo (Reed, 2015)." + NAMED, "Reed 2015", True),
        ("One.\nRecently, Stone et al. (2015) agreed." + NAMED, "Stone et al. 2015", True),
        ("One.\nStone (2015) found more." + NAMED, "Stone 2015", True),
        ("One.\nIt was seen in Germany (2015)." + NAMED, "Germany 2015", False),
    ],
)
def test_a_citation_without_an_entry_dangles(read, text, typed, sure):
    (dangling,) = read(text).dangling
    assert (dangling.typed, dangling.sure, dangling.place.number) == (typed, sure, 2)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It grows [2]." + NUMBERED.replace("# References", ""), 5),
        ("It grows (Reed, 2020)." + NAMED.replace("## References", ""), 8),
    ],
)
def test_a_list_needs_no_heading(read, text, count):
    manuscript = read(text)
    assert (len(manuscript.references), len(cited_keys(manuscript.body.text)), manuscript.dangling) == (
        count,
        1,
        [],
    )


def test_a_list_that_lost_its_numbers_is_counted(read):
    manuscript = read("It grows [1, 8]." + NAMED)
    assert (cited_keys(manuscript.body.text), manuscript.dangling) == (["1", "8"], [])
    assert manuscript.references[-1].key == "8"


def test_text_after_the_list_is_still_prose(read):
    manuscript = read("One [1]." + NUMBERED + "\n# Appendix\n\nTwo [2].\n")
    assert cited_keys(manuscript.body.text) == ["1", "2"]
    assert [reference.place.number for reference in manuscript.references] == [5, 6, 7, 8, 9]
    assert manuscript.body.place(manuscript.body.text.index("Two")).number == 13


@pytest.mark.parametrize(
    "text", [NUMBERED, NAMED, NAMED.replace("## References", ""), NUMBERED.replace("# References", "")]
)
def test_a_pasted_list_has_no_body(read, text):
    manuscript = read(text, "list.txt")
    assert manuscript.body is None
    assert manuscript.references[0].work.authors[0].family == "Reed"


@pytest.mark.parametrize("value", ["my refs.bib", '"my refs.bib"', "[my refs.bib]", "\n  - my refs.bib"])
def test_front_matter_names_the_bibliography(read, root, value):
    manuscript = read(
        f"---\ntitle: 'Rock: a study'\nbibliography: {value}\nnocite: |\n  @wu\n---\nIt grows [@reed]."
    )
    assert (manuscript.bibliographies, manuscript.listed) == ([root / "my refs.bib"], {"wu"})
    assert cited_keys(manuscript.body.text) == ["reed"]


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        (r"It grows~\citep[see][p.~5]{reed_2020,wu--b}.", "It grows [@reed_2020; @{wu--b}, p. 5]."),
        (r"\Citet*{reed} and \textcite{wu} agree\footnote{See \cite{ito}.}.", "@reed and @wu agree [@ito]."),
        (r"It grows \parencites[3]{reed}{wu}.", "It grows [@reed, p. 3; @wu]."),
        ("It grows 5\\% % \\cite{gone}\n  faster \\autocite{reed}.", "It grows 5% faster [@reed]."),
        ("A\\\\% \\cite{gone}\nB \\verb|\\cite{x}| \\iffalse \\cite{y} \\fi", "A B"),
        ("\\begin{comment}\n\\cite{gone}\n\\end{comment}A \\nocite{wu}", "A"),
        (
            r"M\"{u}ller's ``\emph{slow} growth'' is $3\times 2$ \SI{12}{\milli\metre}.",
            "Müller's “slow growth” is 3× 2 12 mm.",
        ),
        (r"\newcommand{\see}[1]{\citep{#1}}\def\rate{12}It is \rate{} \see{reed}.", "It is 12 [@reed]."),
        (r"\section{Rock}\label{s} See Fig.~\ref{f}, or mail @home.", r"# Rock See Fig. , or mail \@home."),
        (r"A \begin{equation} x \text{by \cite{reed}} \end{equation}\todo{\cite{x}}", "A [@reed]"),
        (r"It grows \pvolcite{2}[3]{reed}.", "It grows [@reed, p. 3]."),
        (r"\textcquote[4]{reed}{it grows}", "“it grows” [@reed, p. 4]"),
        (
            "\\begin{tabular}{l|r}\\hline\nStudy & Rate \\\\\n\\cite{reed} & 12\\% \\\\\\end{tabular}",
            "| Study | Rate | |---|---| | [@reed] | 12% |",
        ),
    ],
)
def test_latex_becomes_markdown(read, latex, markdown):
    assert words(read(latex, "paper.tex")) == markdown


def test_latex_follows_its_inputs_and_knows_their_lines(read, root):
    manuscript = read(
        "\\documentclass{article}\n\\addbibresource{a.bib}\n\\begin{document}\nOne \\cite{a}.\n"
        "\\input{part}\n"
        "% \\input{draft}\n\\include{lost}\nFour \\cite{d}.\n\\bibliography{b, c}\n\\end{document}"
        "\nNot \\cite{e}.",
        "paper.tex",
        part="% a comment\n\nTwo \\cite{b}.\\input{paper}\n",
    )
    body = manuscript.body
    assert cited_keys(body.text) == ["a", "b", "d"]
    places = [body.place(body.text.index(word)) for word in ("One", "Two", "Four")]
    assert [(place.file.name, place.number) for place in places] == [
        ("paper.tex", 4),
        ("part.tex", 3),
        ("paper.tex", 8),
    ]
    assert manuscript.bibliographies == [root / f"{name}.bib" for name in "abc"]
    assert manuscript.unread == [(Place(root / "paper.tex", 7), "lost is included but was not found.")]


def test_latex_may_hold_its_own_list(read):
    manuscript = read(
        "It grows \\cite{reed}.\n\\begin{thebibliography}{9}\n"
        "\\bibitem[{Reed et~al.}(2020)]{reed}\n"
        'A.~Reed and K.~M{\\"u}ller.\n\\newblock Lichens on {G}ranite.\n'
        "\\newblock {\\em Oikos}, 12(3):45--67, 2020.\n"
        "\\newblock \\doi{10.5555/a\\_b}.\n\\end{thebibliography}",
        "paper.tex",
    )
    (reference,) = manuscript.references
    work = reference.work
    assert (reference.key, reference.place.number, work.byline) == ("reed", 3, "Reed and Müller")
    assert (work.title, work.venue, work.year, work.doi) == (
        "Lichens on Granite",
        "Oikos",
        2020,
        "10.5555/a_b",
    )


@pytest.mark.parametrize(
    ("name", "advice"), [("old.doc", ".docx"), ("fake.docx", "Save it again"), ("fake.pdf", "PDF")]
)
def test_an_unreadable_manuscript_is_refused_with_advice(read, name, advice):
    with pytest.raises(InputError, match=advice):
        read("Not what its name says.", name)


PIECES = [
    *"\n\n {}[]()%$&\\,;-^@",
    *(r"\cite", r"\input", r"\begin{tabular}{l}", r"\end{tabular}", r"\footnote", r"\\"),
    *(r"\newcommand{\x}", r"\x", r"\bibitem", r"\frac", r"\'"),
    *("Reed", "2020", "1", "et al.", "---\n", NUMBERED, NAMED),
]


@pytest.mark.parametrize("name", ["paper.md", "paper.tex"])
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_reads_and_every_place_exists(read, name, text):
    body = read("x" + text, name).body
    for offset in range(len(body.text) if body else 0):
        assert 1 <= body.place(offset).number <= text.count("\n") + 1
