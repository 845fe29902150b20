"""The look of the Word file: pandoc's own styles, with readable tables and a hanging reference list."""

import io
import re
import zipfile

_FONTS = '<w:rFonts w:ascii="{0}" w:hAnsi="{0}" w:cs="{0}" w:eastAsia="SimSun" />'.format("Times New Roman")
_RULE = '<w:{} w:val="single" w:sz="{}" w:space="0" w:color="{}" />'
_BORDERS = "".join(_RULE.format(*rule) for rule in [("top", 8, "000000"), ("bottom", 8, "000000")])
_TABLE = f"<w:tblBorders>{_BORDERS}{_RULE.format('insideH', 2, 'BBBBBB')}</w:tblBorders>"
_STYLE = r'(<w:style [^>]*w:styleId="{}"(?:(?!</w:style>).)*?)'
_CHANGES = {
    r"<w:rFonts [^>]*Theme[^>]*>": _FONTS,
    r'<w:color [^>]*w:themeColor="accent1"[^>]*>': "",
    _STYLE.format("Table") + "(<w:tblCellMar>)": rf"\1{_TABLE}\2",
    _STYLE.format("Bibliography")
    + r"<w:pPr\s*/>": r'\1<w:pPr><w:ind w:left="480" w:hanging="480" /></w:pPr>',
    "</w:styles>": (
        '<w:style w:type="paragraph" w:customStyle="1" w:styleId="TableText"><w:name w:val="Table Text" />'
        '<w:basedOn w:val="Normal" /><w:pPr><w:spacing w:before="50" w:after="50" /></w:pPr>'
        '<w:rPr><w:sz w:val="19" /><w:szCs w:val="19" /></w:rPr></w:style></w:styles>'
    ),
}
_IN_A_TABLE = re.compile(r"<w:tbl>.*?</w:tbl>", re.DOTALL)
_PARAGRAPH = re.compile(r"<w:p>(?:<w:pPr>(?:<w:pStyle [^>]*>)?(.*?)</w:pPr>|<w:pPr\s*/>)?", re.DOTALL)
_SMALL = r'<w:p><w:pPr><w:pStyle w:val="TableText" />\1</w:pPr>'


def restyled(docx: bytes) -> bytes:
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(docx)) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            change = {"word/styles.xml": _styles, "word/document.xml": _tables}.get(name)
            new.writestr(name, change(old.read(name).decode()) if change else old.read(name))
    return result.getvalue()


def _styles(xml: str) -> str:
    for pattern, replacement in _CHANGES.items():
        xml = re.sub(pattern, replacement, xml, flags=re.DOTALL)
    return xml


def _tables(xml: str) -> str:
    return _IN_A_TABLE.sub(lambda table: _PARAGRAPH.sub(_SMALL, table[0]), xml)
