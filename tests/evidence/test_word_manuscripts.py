"""Word documents, typed by hand, made by pandoc, or kept by a reference manager."""

import base64
import json
import subprocess
import zipfile
from xml.sax.saxutils import escape

import pytest

from litloop.evidence.citations import cited_keys
from litloop.evidence.manuscripts.reading import read_manuscript
from litloop.library.formats import write_records
from tests.support import needs
from tests.support.services import samples

TITLE = "Lichen growth on coastal granite"
ITEM = {"id": 7, "title": TITLE, "author": [{"family": "Reed", "given": "Ada"}], "issued": {"raw": "2020"}}
CSL = json.dumps({"citationItems": [{"itemData": ITEM}]})
ENDNOTE = (
    "<EndNote><Cite><record><contributors><authors><author>Reed, Ada</author></authors></contributors>"
    f"<titles><title>{TITLE}</title></titles><dates><year>2020</year></dates></record></Cite></EndNote>"
)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def field(code, shown=None, data=""):
    """Word splits a field's code over several runs."""
    begin = f'<w:fldChar w:fldCharType="begin"><w:fldData>{encoded(data)}</w:fldData></w:fldChar>'
    parts = [begin, *(f"<w:instrText>{escape(part)}</w:instrText>" for part in (code[:9], code[9:]))]
    opening = "".join(f"<w:r>{part}</w:r>" for part in parts)
    shown = run("(Reed, 2020)") if shown is None else shown
    return f'{opening}{shown}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.fixture
def read(root):
    def document(*paragraphs, footnotes=""):
        with zipfile.ZipFile(root / "paper.docx", "w") as archive:
            for name, content in (("document", "".join(paragraphs)), ("footnotes", footnotes)):
                archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="w">{content}</w:{name}>')
        return read_manuscript(root / "paper.docx")

    return document


LIST = paragraph(run("References")) + paragraph(run(f"Reed, A. (2020). {TITLE}. Oikos, 3, 1-9."))
FIELDS = {
    "zotero": field(f" ADDIN ZOTERO_ITEM CSL_CITATION {CSL} "),
    "mendeley": field(f"ADDIN CSL_CITATION {CSL}"),
    "mendeley cite": f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_v3_{encoded(CSL)}"/></w:sdtPr>'
    f"<w:sdtContent>{run('(Reed, 2020)')}</w:sdtContent></w:sdt>",
    "endnote": field(f" ADDIN EN.CITE {ENDNOTE}"),
    "endnote data": field(" ADDIN EN.CITE ", field(" ADDIN EN.CITE.DATA ", "", ENDNOTE), ENDNOTE + "\0"),
    "damaged": field(" ADDIN ZOTERO_ITEM CSL_CITATION {"),
}


@pytest.mark.parametrize("manager", FIELDS)
def test_a_managers_field_gives_the_citation_and_its_record(read, manager):
    citing = paragraph(run("It grows "), FIELDS[manager], run("."))
    manuscript = read(paragraph(run("Lichens")), citing, citing, LIST)
    (reference,) = manuscript.references
    assert (reference.work.title, reference.work.byline, reference.work.year) == (TITLE, "Reed", 2020)
    assert " ".join(manuscript.body.text.split()).count(f"It grows [@{reference.key}].") == 2
    assert str(manuscript.body.place(manuscript.body.text.index("It"))).endswith("paragraph 2")


def test_an_entry_typed_beside_a_managers_is_checked_too(read):
    manuscript = read(
        paragraph(run("It grows "), FIELDS["zotero"], run(" and dies (Wu, 2019; Ito, 2018).")),
        LIST + paragraph(run("Wu, X. (2019). Moss death in bogs. Oikos, 4, 1-9.")),
    )
    assert [reference.key for reference in manuscript.references] == ["reed2020lichen", "wu2019moss"]
    assert [dangling.typed for dangling in manuscript.dangling] == ["Ito 2018"]


def test_a_citation_typed_beside_a_managers_is_tied_or_dangles(read):
    manuscript = read(
        paragraph(run("It grows "), FIELDS["zotero"], run(". It dies (Reed, 2020; Ito, 2018).")), LIST
    )
    assert "It dies [@reed2020lichen; @Ito2018]" in manuscript.body.text
    assert [dangling.typed for dangling in manuscript.dangling] == ["Ito 2018"]


def test_a_footnote_cites_for_its_sentence(read):
    manuscript = read(
        paragraph(run("It grows"), '<w:r><w:footnoteReference w:id="2"/></w:r>', run(".")),
        footnotes=f'<w:footnote w:id="2">{paragraph(FIELDS["zotero"])}</w:footnote>',
    )
    assert manuscript.body.text.split() == ["It", "grows", "[@reed2020lichen]."]


def test_superscripts_drawn_numbers_and_tracked_changes(read):
    raised = '<w:vertAlign w:val="superscript"/>'
    numbered = '<w:numPr><w:numId w:val="3"/></w:numPr>'
    manuscript = read(
        paragraph(run("It grows."), run("1,", raised), run("2", raised), f"<w:del>{run('[9]')}</w:del>"),
        paragraph(run("References")),
        *(paragraph(run(f"{n} A. Rock. Oikos. 2020;3:1-9."), properties=numbered) for n in ("Reed", "Wu")),
    )
    assert (cited_keys(manuscript.body.text), manuscript.dangling) == (["1", "2"], [])


def test_pandoc_citations_stay_citations_in_word(read):
    assert cited_keys(read(paragraph(run("Mail @home that it grows [@reed; @wu]."))).body.text) == [
        "reed",
        "wu",
    ]


def test_what_pandoc_renders_is_read_back(cli, root):
    works = [
        w.model_copy(update={"citekey": f"k{n}", "venue": "Oikos"}) for n, w in enumerate(samples.many(3))
    ]
    (root / "refs.bib").write_text(write_records(works, "bib"), encoding="utf-8")
    text = "It grows [@k0; @k1, p. 4]. As @k2 showed, it lasts.\n"
    command = [needs.program("pandoc"), "--citeproc", "--bibliography=refs.bib", "--output=paper.docx"]
    subprocess.run(command, input=text, text=True, check=True)
    found = cli("check", "paper.docx", "--against", "refs.bib", "--offline", "--json").json
    assert [(entry["status"], entry["problems"]) for entry in found["references"]] == [("verified", [])] * 3
    assert [len(sentence["citekeys"]) for sentence in found["sentences"]] == [2, 1]
