"""Lines of print, with their place and size. The only module that talks to pdfium."""

import ctypes
import math
import re
import threading
from bisect import bisect_left
from collections.abc import Container
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from litloop.errors import InputError
from litloop.library.papers.characters import BREAK, clean, clean_print
from litloop.library.papers.pdf import pi_fonts

MAX_PAGES = 5_000

_LINE = re.compile(f"[^ \r\n{BREAK}](?:[^\n{BREAK}]*[^ \r\n{BREAK}])?( ?{BREAK})?")
_LETTER = re.compile(r"[^\W\d_]")
_ONE_AT_A_TIME = threading.Lock()  # pdfium is not thread-safe


@dataclass(slots=True, eq=False)
class Line:
    """Lengths are in points, and `y` grows up the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    upright: bool = True

    @property
    def width(self) -> float:
        return self.right - self.left

    def sized_like(self, size: float) -> bool:
        return abs(self.size - size) <= 0.06 * size


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    """In the order in which the file draws them, which is nearly always the order of reading."""
    height: float

    def without(self, unwanted: Container[Line]) -> "Page":
        return Page([line for line in self.lines if line not in unwanted], self.height)


def extract(data: bytes, origin: str) -> tuple[dict[str, str], list[Page]]:
    """The document's metadata and its pages."""
    with _ONE_AT_A_TIME:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                if len(document) > MAX_PAGES:
                    raise InputError(f"{origin} has more than {MAX_PAGES:,} pages. Split it into parts.")
                metadata = {key: _metadata(document, key) for key in ("Title", "Author", "Subject", "doi")}
                has_pi_font = pi_fonts.is_used_in(data)
                return metadata, [_page(document, number, has_pi_font) for number in range(len(document))]
        except pdfium.PdfiumError as error:
            raise InputError(f"{origin} {_diagnosis(data, error.err_code)}") from error


def _diagnosis(data: bytes, code: int | None) -> str:
    head = data[:1024].lower()
    if code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
        return "is encrypted. Save a copy without the password and add that."
    if not data:
        return "is empty. Download it again."
    if b"%pdf-" in head:
        return f"is {'damaged' if b'%%EOF' in data[-1024:] else 'truncated'}. Download it again."
    if re.search(rb"<(?:!doctype html|html|head|body|script)", head):
        return "is a web page (HTML), not a PDF: probably a login or bot check. Download it in a browser."
    return "is not a PDF, whatever its name says. Download it again."


def _metadata(document: pdfium.PdfDocument, key: str) -> str:
    try:
        return " ".join(clean(document.get_metadata_value(key)).split())
    except UnicodeError:
        return ""


def _page(document: pdfium.PdfDocument, number: int, has_pi_font: bool) -> Page:
    with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
        _, bottom, _, top = page.get_bbox()
        ruler = _Ruler(text_page, bottom)
        if has_pi_font:
            ruler.text = pi_fonts.restore_signs(ruler.text, ruler.font_at)
        lines: list[Line] = []
        for found in _LINE.finditer(ruler.text):
            if not (line := ruler.line(found)):
                continue
            if lines and _continues(lines[-1], line):
                _extend(lines[-1], line)
            else:
                lines.append(line)
        return Page(lines, top - bottom)


def _continues(line: Line, piece: Line) -> bool:
    """pdfium starts a new line around many a superscript and subscript."""
    size = max(line.size, piece.size)
    beside = -0.5 * size < piece.left - line.right < 1.5 * size
    return beside and abs(line.y - piece.y) < 0.6 * size and line.upright and piece.upright


def _extend(line: Line, piece: Line) -> None:
    touching = piece.left - line.right < 0.12 * line.size and not piece.text[0].isalnum()
    if len(piece.text) > len(line.text):
        line.size, line.y = piece.size, piece.y
    line.text += piece.text if touching else f" {piece.text}"
    line.right = piece.right


class _Ruler:
    """Measures a few characters of each line; measuring all would take several times as long."""

    def __init__(self, text_page: pdfium.PdfTextPage, bottom: float) -> None:
        self.text: str = text_page.get_text_range(errors="surrogatepass")
        self._handle = text_page.raw
        self._bottom = bottom
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        # pdfium counts in UTF-16, where these take two places.
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", self.text)]

    def line(self, found: re.Match[str]) -> Line | None:
        start, end = found.span()
        text = clean_print(found[0])
        if found[1] or found[0].endswith("\xad"):
            text = text.rstrip() + "-"
        if not (text := " ".join(text.split())):
            return None
        samples = (_LETTER.search(self.text, start + (end - start) * third // 3, end) for third in (1, 2))
        size, y, upright = max(self._type(sample.start() if sample else start) for sample in samples)
        return Line(text, self._edges(start)[0], self._edges(end - 1)[1], y, size, upright)

    def font_at(self, offset: int) -> str:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, self._character(offset), name, len(name), None)
        return name.value.decode(errors="replace")

    def _character(self, offset: int) -> int:
        if self._wide:
            offset += bisect_left(self._wide, offset)
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset))

    def _edges(self, offset: int) -> tuple[float, float]:
        raw.FPDFText_GetLooseCharBox(self._handle, self._character(offset), self._box)
        return self._box.left, self._box.right

    def _type(self, offset: int) -> tuple[float, float, bool]:
        index, matrix = self._character(offset), self._matrix
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return round(size, 1), self._y.value - self._bottom, abs(matrix.a) >= 5 * abs(matrix.b)
