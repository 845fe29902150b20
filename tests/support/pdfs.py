"""A small writer of PDFs for tests. Their text, in any script, is for extracting and not for looking at.

pdf("A page of text.", "Another.")              # one string a page, wrapped at the margin
pdf([Line("Title", size=18), "Body text."])     # or lines, which may say where they stand
paper("Title", "Page one.", "Page two.", doi="10.1234/a1", authors="Ann Reed and Bo Li")
"""

import textwrap
from dataclasses import dataclass

_WIDTH, _HEIGHT, _MARGIN = 612, 792, 72


@dataclass
class Line:
    text: str
    size: float = 10
    x: float = _MARGIN
    y: float | None = None
    """From the foot of the page. By default the line goes under the last one that had no `y`."""
    sideways: bool = False


def paper(title, *pages, doi=None, authors=None, references=(), metadata=None):
    """A paper with a title, and a reference list after the last page's text."""
    head = [Line(f"DOI: {doi}", size=8, y=760)] if doi else []
    head += [Line(part, size=18) for part in textwrap.wrap(title, 50)]
    head += [Line(authors, size=12)] if authors else []
    content = [[page] for page in pages or [""]]
    content[0] = head + content[0]
    content[-1] += [Line("References", size=12), *references] if references else []
    return pdf(*content, metadata=metadata)


def pdf(*pages, metadata=None, encrypted=False):
    """The bytes of a PDF. An empty page is like a scan's; `encrypted` asks for a password that nobody has."""
    laid_out = [list(_lay_out([page] if isinstance(page, str) else page)) for page in pages]
    characters = sorted({character for lines in laid_out for line in lines for character in line.text})
    codes = {character: f"{code:04x}" for code, character in enumerate(characters, 1)}
    info = " ".join(f"/{key} <feff{_utf16(value)}>" for key, value in (metadata or {}).items())
    kids = " ".join(f"{7 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type0 /BaseFont /Helvetica /Encoding /Identity-H /ToUnicode 4 0 R "
        "/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Helvetica /DW 500 "
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>] >>",
        _stream(_unicode_map(codes)),
        f"<< {info} >>",
        f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>",
    ]
    for lines in laid_out:
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {_WIDTH} {_HEIGHT}] "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(_stream("\n".join(_draw(line, codes) for line in lines)))
    return _file(objects, "/Encrypt 6 0 R /ID [<01> <01>]" if encrypted else "")


def _lay_out(items):
    y = _HEIGHT - _MARGIN
    for item in items:
        for line in [item] if isinstance(item, Line) else _wrapped(item):
            if line.y is None:
                y -= 1.3 * line.size
            yield Line(line.text, line.size, line.x, y if line.y is None else line.y, line.sideways)


def _wrapped(text):
    rows = (textwrap.wrap(row, 90, break_on_hyphens=False) for row in text.split("\n"))
    return [Line(part) for row in rows for part in row]


def _draw(line, codes):
    turn = "0 1 -1 0" if line.sideways else "1 0 0 1"
    glyphs = "".join(codes[character] for character in line.text)
    return f"BT /F {line.size} Tf {turn} {line.x} {line.y:.1f} Tm <{glyphs}> Tj ET"


def _utf16(text):
    return text.encode("utf-16-be", "surrogatepass").hex()


def _unicode_map(codes):
    pairs = "\n".join(f"1 beginbfchar <{code}> <{_utf16(c)}> endbfchar" for c, code in codes.items())
    return f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{pairs}\nendcmap"


def _stream(content):
    return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"


def _file(objects, trailer):
    body, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R /Info 5 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{end}".encode()
