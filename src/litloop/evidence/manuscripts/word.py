"""Word documents, read straight from their XML."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from litloop.errors import InputError
from litloop.evidence.manuscripts.fields import Fields
from litloop.evidence.manuscripts.lists import HEADING, take_list
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Manuscript, as_prose
from litloop.evidence.manuscripts.typed import read_typed, tie
from litloop.evidence.references.reference import Place

_MOST_XML_BYTES = 100_000_000
_CITATION_MARK = "\ue000"
"""Stands for the `@` of a citation while the typed ones are being escaped."""
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback"}


def read_word(path: Path) -> Manuscript:
    fields = Fields()
    try:
        with zipfile.ZipFile(path) as archive:
            reader = _Reader(path, archive, fields)
        document = Located.joined([Located.at(Place(path), ""), *reader.blocks(reader.document)])
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        ElementTree.ParseError,
        RecursionError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"{path} is damaged, encrypted or not a Word document. Save it again as .docx, unprotected."
        ) from error
    document = as_prose(document).sub(_CITATION_MARK, "@")
    if not fields.references:
        return read_typed(document)
    body, typed = take_list(document)
    by_hand = [reference for reference in typed if not fields.holds(reference)]
    return tie(body, [*fields.references, *by_hand])


@dataclass
class _Field:
    """Text that a program keeps up to date, such as a reference manager's citation."""

    code: str = ""
    data: str = ""
    shown: str = ""


class _Reader:
    def __init__(self, path: Path, archive: zipfile.ZipFile, fields: Fields) -> None:
        self._path = path
        self._archive = archive
        self._fields = fields
        self._open: list[_Field] = []
        self._paragraphs = 0
        self._numbers: dict[str, int] | None = None
        main = next((name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name)), "")
        self.document = self._part(main)
        self._notes = {
            (f"{kind}Reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            if f"word/{kind}s.xml" in archive.namelist()
            for note in self._part(f"word/{kind}s.xml")
        }

    def _part(self, name: str) -> Element:
        """Without namespaces, which differ between Word's strict and usual formats."""
        if self._archive.getinfo(name).file_size > _MOST_XML_BYTES:
            raise InputError(f"{self._path} holds more than 100 MB of text. Check it in parts.")
        root = ElementTree.fromstring(self._archive.read(name))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        return root

    @property
    def _place(self) -> Place:
        return Place(self._path, max(self._paragraphs, 1), "paragraph")

    def blocks(self, parent: Element) -> Iterator[Located]:
        for element in parent:
            if element.tag == "p":
                yield from self._paragraph(element)
            elif element.tag == "tbl":
                yield from self._table(element)
            elif element.tag not in _UNSEEN:
                yield from self.blocks(element)

    def _paragraph(self, paragraph: Element) -> Iterator[Located]:
        self._paragraphs += 1
        text = self._line(paragraph)
        if not text:
            self._paragraphs -= 1
            return
        style = _value(paragraph, "pPr/pStyle").lower()
        if HEADING.match(text):
            self._numbers = {}
        elif "bibliography" in style and self._numbers is None:
            # Pandoc and the reference managers give their list a style, and no heading.
            self._numbers, text = {}, f"# References\n\n{text}"
        elif re.match("heading|title", style) or _value(paragraph, "pPr/outlineLvl") not in ("", "9"):
            text = f"# {text}"
        elif self._numbers is not None and (series := _value(paragraph, "pPr/numPr/numId")) not in ("", "0"):
            # Word draws a list's numbers and does not store them.
            self._numbers[series] = self._numbers.get(series, 0) + 1
            text = f"[{self._numbers[series]}] {text}"
        yield Located.at(self._place, f"{text}\n\n")

    def _table(self, table: Element) -> Iterator[Located]:
        self._paragraphs += 1
        rows = [
            [self._line(cell).replace("|", "/") for cell in row.findall("tc")] for row in table.findall("tr")
        ]
        width = max(map(len, rows), default=0)
        if self._numbers is not None and width <= 2:
            # Word sets its own numbered bibliography as a table.
            lines = [f"{' '.join(row)}\n" for row in rows]
        else:
            lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows]
            lines.insert(1, "|" + "---|" * width)
        yield Located.at(self._place, "\n".join(lines) + "\n\n")

    def _line(self, element: Element) -> str:
        text = self._inline(element)
        for field in self._open:
            # A field that spans paragraphs is a bibliography or a table of contents.
            text, field.shown = text + field.shown, ""
        return " ".join(text.replace("^^", "").split())

    def _inline(self, parent: Element) -> str:
        return "".join(self._element(element, parent) for element in parent if element.tag not in _UNSEEN)

    def _element(self, element: Element, parent: Element) -> str:
        match element.tag:
            case "t":
                raised = _value(parent, "rPr/vertAlign") == "superscript"
                return self._shown(f"^{element.text}^" if raised and element.text else element.text or "")
            case "fldChar":
                return self._field_mark(element)
            case "instrText" if self._open:
                self._open[-1].code += element.text or ""
                return ""
            case "fldSimple" | "sdt":
                self._open.append(_Field(element.get("instr") or _value(element, "sdtPr/tag")))
                self._inline(element)
                return self._close()
            case "footnoteReference" | "endnoteReference":
                return self._note(self._notes.pop((element.tag, element.get("id")), None))
            case "p":
                return self._inline(element) + " "
        return self._shown(_SIGNS[element.tag]) if element.tag in _SIGNS else self._inline(element)

    def _shown(self, text: str) -> str:
        if not self._open:
            return text
        self._open[-1].shown += text
        return ""

    def _field_mark(self, mark: Element) -> str:
        if mark.get("fldCharType") == "begin":
            self._open.append(_Field(data=mark.findtext("fldData") or ""))
        return self._close() if mark.get("fldCharType") == "end" else ""

    def _close(self) -> str:
        if not self._open:
            return ""
        field = self._open.pop()
        cited = self._fields.citation(field.code, field.data, self._place).replace("@", _CITATION_MARK)
        return self._shown(f" {cited}" if cited else field.shown)

    def _note(self, note: Element | None) -> str:
        """A note's citations belong to the sentence that carries its mark."""
        text = self._inline(note) if note is not None else ""
        return self._shown("".join(f" {cited}" for cited in re.findall(rf"\[{_CITATION_MARK}[^]]*\]", text)))


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return found.get("val", "") if found is not None else ""
