"""Comma-, semicolon- and tab-separated files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from litloop.library.formats.columns import NAMED, TAGGED, plain_heading
from litloop.library.formats.fields import Fields, People, Table, flatten, is_ours, pick
from litloop.library.formats.people import read_name_list
from litloop.library.formats.reading import Reading
from litloop.works.record import Work

_LINES_ABOVE_HEADER = 30
_LONGEST_CELL = 2**30
# A byte-order mark sticks to the first heading in many scripts, so that column is one that few need.
_WRITTEN = (
    "csl_type",
    *(name for name in Work.model_fields if name not in ("kind", "published_as")),
    "source",
)
_LISTS = frozenset({"aliases", "authors", "editors", "keywords", "notices", "open_urls"})
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|DIV/0!|REF!|VALUE!|NUM!|NAME\?)")
_PUBMED_CITATION = re.compile(r"\. \d{4}[^;.]*;([^(:.]*)(?:\(([^)]*)\))?(?::([^. ]+))?")


@dataclass(frozen=True)
class Header:
    index: int
    delimiter: str
    table: Table
    """Only the columns that this file has."""


def find_header(text: str) -> Header | None:
    """The line near the top that names most columns that we know, among them a title or a DOI."""
    headers = [
        Header(index, delimiter, table)
        for index, line in enumerate(islice(io.StringIO(text), _LINES_ABOVE_HEADER))
        for delimiter in ",;\t|"
        if (headings := [plain_heading(cell) for cell in line.split(delimiter)])
        for known in (NAMED, TAGGED)
        if (table := _present(known, set(headings))).keys() & {"title", "doi"}
    ]
    return max(headers, key=lambda header: len(header.table), default=None)


def _present(table: Table, headings: set[str]) -> Table:
    return {
        name: found for name, known in table.items() if (found := tuple(filter(headings.__contains__, known)))
    }


def read(text: str, reading: Reading, header: Header) -> None:
    csv.field_size_limit(_LONGEST_CELL)
    lines = io.StringIO(text).readlines()
    headings = [plain_heading(cell) for cell in _loose_cells(lines[header.index], header.delimiter)]
    wanted = {heading for candidates in header.table.values() for heading in candidates}
    columns = [(index, heading) for index, heading in enumerate(headings) if heading in wanted][::-1]
    for line, cells in _rows(lines, header, len(headings)):
        if cells is None:
            reading.reject(
                line, f"the row does not have the header's {len(headings)} cells; check its quotes"
            )
        elif any(map(str.strip, cells)) and not _repeats_header(cells, headings):
            row = {heading: [cells[i]] for i, heading in columns if i < len(cells) and _is_filled(cells[i])}
            if not _is_total(fields := pick(row, header.table)):
                reading.take(line, *_record(fields))


def _is_filled(cell: str) -> bool:
    return bool(cell.strip()) and not _SPREADSHEET_ERROR.fullmatch(cell)


def _is_total(fields: Fields) -> bool:
    """The row in which someone has summed the citation counts."""
    words = [cells[0].strip(" :：").lower() for name, cells in fields.items() if name != "cited_by_count"]
    return len(words) == 1 and words[0] in ("total", "sum", "合计", "总计")


def _repeats_header(cells: list[str], headings: list[str]) -> bool:
    """As where two exports were joined into one file."""
    return all(plain_heading(cell) == heading for cell, heading in zip(cells, headings, strict=False))


def _rows(lines: list[str], header: Header, width: int) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its line. After a broken one, reading goes on at the next line."""
    index, after_broken = header.index + 1, False
    while index < len(lines):
        cells, used = _row_at(lines, index, header.delimiter, width)
        # The rest of a broken row's multi-line cell is no further loss.
        if cells is not None or not after_broken or lines[index].count(header.delimiter) >= width - 1:
            yield index + 1, cells
        index, after_broken = index + used, cells is None


def _row_at(lines: list[str], index: int, delimiter: str, width: int) -> tuple[list[str] | None, int]:
    reader = csv.reader(
        (lines[i] for i in range(index, len(lines))),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=delimiter != "\t",
    )
    try:
        cells = next(reader)
    except csv.Error:
        pass
    else:
        # People leave out empty cells at the end of a row.
        is_short = reader.line_num == 1 and max(2, width / 2) <= len(cells) < width
        if _fits(cells, width) or is_short or not any(map(str.strip, cells)):
            return cells, reader.line_num
    # Web of Science quotes nothing, and IEEE leaves quotes inside a cell as they are.
    line = lines[index].rstrip("\n")
    readings = (
        line.split(delimiter) if delimiter == "\t" else [],
        line[1:-1].split(f'"{delimiter}"') if line.startswith('"') and line.endswith('"') else [],
        _loose_cells(line, delimiter) if line.count('"') % 2 == 0 else [],
    )
    return next((cells for cells in readings if _fits(cells, width)), None), 1


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(map(str.strip, cells[width:]))


def _loose_cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=delimiter != "\t"), [])


def _record(fields: Fields) -> tuple[Fields, People]:
    if is_ours(fields):
        return {name: _read_cell(name, cells[0]) for name, cells in fields.items()}, {}
    if citation := _PUBMED_CITATION.search("".join(fields.get("citation", ()))):
        parts = zip(("volume", "issue", "pages"), citation.groups(), strict=True)
        fields = {name: [part] for name, part in parts if part} | fields
    authors = fields.pop("authors", [""])[0]
    if re.search(r"\bet\.? al\b|…|\.\.\.", authors):
        fields["more_authors"] = ["yes"]
    organisations = fields.pop("organisations", [""])[0]
    return fields, {
        "authors": read_name_list(authors) + read_name_list(organisations),
        "editors": read_name_list(fields.pop("editors", [""])[0]),
    }


def _read_cell(name: str, cell: str) -> list[str]:
    cell = cell.removeprefix("'") if cell[1:].startswith(_FORMULA_STARTS) else cell
    if name not in _LISTS:
        return [cell]
    return [re.sub(r"\\(.)", r"\1", item).strip() for item in re.findall(r"(?:\\.|[^;\\])+", cell)]


def write(works: Iterable[Work]) -> str:
    """With a byte-order mark, without which Excel garbles everything but ASCII."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_WRITTEN)
    for work in works:
        fields = flatten(work) | {"csl_type": [work.kind]}
        writer.writerow(_cell(name, fields.get(name, [])) for name in _WRITTEN)
    return f"\ufeff{out.getvalue()}"


def _cell(name: str, values: list[str]) -> str:
    cell = "; ".join(re.sub(r"([;\\])", r"\\\1", value) if name in _LISTS else value for value in values)
    # An apostrophe keeps a spreadsheet from running the cell as a formula.
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
