"""Word, LaTeX and PDF, through the real pandoc and XeLaTeX."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest

from tests.support import needs, panda_milk
from tests.support.reports import CHINESE, MARKUP, ODD, QUOTED, chinese_report, edit, odd_report, write_report

NUMBERED = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
<info><title>Numbered</title><id>numbered</id><updated>2026-01-01T00:00:00+00:00</updated>{link}</info>
<citation><layout prefix="[" suffix="]" delimiter=","><text variable="citation-number"/></layout></citation>
<bibliography><layout><text variable="citation-number" suffix=") "/><text variable="title"/></layout>
</bibliography></style>"""
OWN_BIB = (
    "% mine\n@book{Reed:2020, author = {Reed, Ann}, title = {Lichens}, year = 2020, publisher = {Fell}}\n"
)


@pytest.fixture(autouse=True)
def pandoc():
    needs.program("pandoc")


def word_text(path):
    with zipfile.ZipFile(path) as docx:
        parts = {name: ElementTree.fromstring(docx.read(name)) for name in docx.namelist() if "xml" in name}
    paragraphs = parts["word/document.xml"].iterfind(".//{*}p")
    return "\n".join("".join(run.text or "" for run in each.iterfind(".//{*}t")) for each in paragraphs)


def pdf_text(path):
    """Without spaces, which a PDF does not keep."""
    return "".join(
        "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)).split()
    )


def compiled(tex, engine="xelatex"):
    run = [needs.program(engine), "-interaction=nonstopmode", "-halt-on-error", tex.name]
    for command in (run, [needs.program("bibtex"), tex.stem], run, run):
        done = subprocess.run(command, cwd=tex.parent, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    assert not re.search(
        "Citation .* undefined|Missing character", tex.with_suffix(".log").read_text("latin-1")
    )
    return pdf_text(tex.with_suffix(".pdf"))


def plain(text):
    """Typesetting curls quotation marks."""
    return re.sub("[“”‘’'\"]", "", text)


def test_word_holds_the_references_and_the_appendix(cli, pandas, root):
    assert cli("export", pandas.parent.name, "--to", "docx", "--out", "r.docx").code == 0
    body, appendix = word_text(root / "r.docx").split("\nAppendix\n")
    assert re.search(r"mature milk \(Griffiths et al\. 2015\)", body)
    assert "[⚠ unsupported]" in body
    assert "@" not in body + appendix
    assert body.partition("\nReferences\n")[2].count("https://doi.org/") == 4
    assert "Ailuropoda melanoleuca" in body
    assert "abstract only: “Colostrum is marked by lipids" in appendix
    assert "library\nmilk formula for cubs\n5\n5" in appendix
    assert "Duplicates removed\n–10" in appendix


def test_any_style_and_no_appendix(cli, pandas, root):
    (root / "style.csl").write_text(NUMBERED.format(link=""))
    edit(pandas, "Slowly, and in stages.", "Slowly [see @zhang2016lipids, p. 3; @zhang2015metabolome].")
    for out in ("r.docx", "r.tex"):
        assert cli("export", pandas, "--out", out, "--csl", "style.csl", "--no-appendix").code == 0
    text = word_text(root / "r.docx")
    assert re.search(r"Slowly \[see 1.*,2\]", text)
    assert "3) Prolonged transition time" in text
    assert "Edited since the check" in text
    assert "Searches" not in text
    assert re.search(r"3\)\s\S*Prolonged", (root / "r.tex").read_text(encoding="utf-8"))


def test_markup_stays_text_in_word(cli, root):
    outcome = cli("export", odd_report(root), "--out", "r.docx")
    assert (outcome.code, "canary.png was left out" in outcome.err) == (0, True)
    text = plain(word_text(root / "r.docx"))
    for typed in (f"Is {MARKUP} text?", ODD.title, ODD.venue, QUOTED, f"+{MARKUP}", "<w:br/>"):
        assert plain(typed) in text
    with zipfile.ZipFile(root / "r.docx") as docx:
        assert b"javascript" not in docx.read("word/_rels/document.xml.rels")


@pytest.mark.parametrize("engine", ["xelatex", "pdflatex"])
def test_markup_stays_text_in_latex_which_compiles(cli, root, engine):
    (root / "canary.tex").write_text("TWEET")
    assert cli("export", odd_report(root), "--to", "latex", "--out", "r.tex").code == 0
    text = compiled(root / "r.tex", engine)
    assert "TWEET" not in text
    assert text.count("<script>window.ran=1</script>") >= 4
    assert all(typed in text for typed in ("<i>was</i>", "α≤0.05", "<em>Acta</em>", "struck"))
    assert f"\\citep{{{ODD.citekey}}}" in (root / "r.tex").read_text(encoding="utf-8")


def test_chinese_compiles_and_makes_a_pdf(cli, root):
    folder = chinese_report(root)
    needs.program("xelatex")
    outcome = cli("export", folder, "--out", "报告 1.pdf")
    if "Chinese font" in outcome.err:
        needs.missing("a Chinese font")
    assert (outcome.code, outcome.err, cli("export", folder, "--out", "r.tex").code) == (0, "", 0)
    for text in (pdf_text(root / "报告 1.pdf"), compiled(root / "r.tex")):
        assert all(words in text for words in ("地衣在花岗岩上长得多快", "王小明", CHINESE.title, "来源不明"))
        assert "@" not in text


def test_a_manuscript_keeps_its_keys_its_pictures_and_its_bibliography(cli, root):
    (root / "paper.bib").write_text(OWN_BIB)
    shutil.copy(needs.REPOSITORY / "docs/images/report.png", root / "plot.png")
    twin = [{"id": "myPanda", "title": "Milk", "DOI": "10.1098/rsos.150395"}]
    (root / "twin.json").write_text(json.dumps(twin))
    cli("add", panda_milk.LIBRARY, "--offline")
    (root / "paper.md").write_text(
        "---\ntitle: On milk\nauthor: [Ada Li]\nabstract: In brief.\n"
        "bibliography: paper.bib\n---\n\n# Start\n\n"
        "@Reed:2020 wrote of H~2~O \\citep[p. 4]{myPanda}, as did [-@zhang2016lipids].\n\n"
        "![A plot](plot.png){width=50%}\n\n# References\n"
    )
    for _ in range(2):
        outcome = cli("export", "paper.md", "--out", "paper.tex", "--bib", "twin.json", "--json")
        assert (outcome.code, outcome.json["files"]) == (0, ["paper.tex", "paper-2.bib"])
    tex = (root / "paper.tex").read_text(encoding="utf-8").replace("\n", " ")
    wanted = ["\\citet{Reed:2020}", "\\citep[p. 4]{myPanda}", "\\citeyearpar{zhang2016lipids}", "{plot.png}"]
    assert [
        each
        for each in [*wanted, "\\author{Ada Li}", "In brief.", "\\bibliography{paper-2}"]
        if each not in tex
    ] == []
    assert (tex.count("\\section{References}"), "Evidence" in tex) == (1, False)
    keys = re.findall(r"^@\w+\{(.*),", (root / "paper-2.bib").read_text(encoding="utf-8"), re.MULTILINE)
    assert (keys, (root / "paper.bib").read_text()) == (["Reed:2020", "myPanda", "zhang2016lipids"], OWN_BIB)


def test_works_without_authors_are_cited_by_number(cli, root):
    bare = CHINESE.model_copy(update={"citekey": "d1", "authors": (), "year": None, "retracted": True})
    cli(
        "export",
        write_report(root, "How fast?", "Slowly, in a retracted study [@d1].", [bare]),
        "--out",
        "r.docx",
    )
    text = word_text(root / "r.docx")
    assert "retracted study [1]" in text
    assert f"[1] [Retracted] {CHINESE.title}" in text


def test_formulas_are_set_in_both_notations_and_brackets_are_not(cli, root):
    answer = "So \\( a^2 \\) and \\[ 9 \\]:\n\n\\[\n\\begin{aligned} b &= c \\\\ d &= e \\end{aligned}\n\\]\n"
    folder = write_report(root, "Why?", answer, [CHINESE])
    cli("export", folder, "--out", "r.docx", "--no-appendix")
    with zipfile.ZipFile(root / "r.docx") as docx:
        assert docx.read("word/document.xml").count(b"<m:oMath>") == 2
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert (page.count("<math "), page.count("<mtr>"), "[ 9 ]" in page) == (2, 2, True)


def test_the_library_as_a_reference_list(cli, root):
    cli("add", panda_milk.LIBRARY, "--offline")
    assert cli("export", "--year", 2016, "--out", "list.docx").code == 0
    assert word_text(root / "list.docx").count("https://doi.org/") == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no style file"),
        ("<html>", "not a CSL style"),
        ("<html/>", "not a CSL style"),
        (NUMBERED.format(link='<link rel="independent-parent" href="parent"/>'), "Download parent"),
    ],
)
def test_a_bad_style_is_named(cli, root, content, cause):
    if content:
        (root / "style.csl").write_text(content)
    outcome = cli("export", chinese_report(root), "--out", "r.docx", "--csl", "style.csl")
    assert (outcome.code, cause in outcome.err, (root / "r.docx").exists()) == (2, True, False)


def test_a_missing_program_comes_with_how_to_install_it(cli, root, tmp_path, monkeypatch):
    folder, pandoc = chinese_report(root), Path(needs.program("pandoc"))
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = cli("export", folder, "--out", "r.docx")
    assert (outcome.code, "apt install pandoc" in outcome.err) == (2, True)
    assert cli("export", folder, "--out", "r.html").code == 0
    (tmp_path / pandoc.name).symlink_to(pandoc)
    outcome = cli("export", folder, "--out", "r.pdf")
    assert (outcome.code, "apt install texlive-xetex" in outcome.err) == (2, True)
