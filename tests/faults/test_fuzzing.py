"""A sample of what `python -m benchmarks.fuzzing` does at length."""

import random

from litloop.library.formats import read_records
from tests.faults.parsers import EXPORTS, feed, parsers, spoiled


def test_each_parser_reads_or_refuses_spoiled_text(tmp_path):
    with parsers(tmp_path) as table:
        for name, (parser, sample) in table.items():
            assert parser(sample), f"the sample for {name} is not read"
            chance = random.Random(name)
            for text in (spoiled(sample, chance) for _ in range(12)):
                try:
                    feed(parser, text)
                except Exception as error:
                    error.add_note(f"{name}: {text!r}")
                    raise


def test_a_key_edited_into_our_own_export_stays_fit_for_bibtex(tmp_path):
    path = tmp_path / "edited.ris"
    path.write_text(EXPORTS["a.ris"].replace("moor2019", "Moor, {2019"), encoding="utf-8")
    assert [entry.work.citekey for entry in read_records(path).entries] == ["Moor_2019"]
