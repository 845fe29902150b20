"""Exports that went through a spreadsheet, a word processor or a chat."""

import pytest

from litloop.library.formats import read_records

SHEET = "Title,Year,Cited by\nLichens on granite,2020,"
RIS = "TY  - JOUR\nTI  - Lichens on granite\nPY  - 2020\nER  - \n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("totalled.csv", f"{SHEET}\nTotal,,12\n"),
        ("totalled.csv", f"{SHEET}\n合计：,,12\n"),
        ("formula.csv", f"{SHEET}#DIV/0!\n"),
        ("fenced.csv", f"```csv\n{SHEET}\n```\n"),
        (
            "fenced.json",
            '```json\n[{"title": "Lichens on granite", "issued": {"date-parts": [[2020]]}}]\n```',
        ),
        ("dashes.ris", RIS.replace("-", "–")),
    ],
)
def test_the_one_record_is_read_and_nothing_else(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    reading = read_records(tmp_path / name)
    works = [(entry.work.title, entry.work.year, entry.work.cited_by_count) for entry in reading.entries]
    assert (works, reading.problems) == ([("Lichens on granite", 2020, None)], [])
