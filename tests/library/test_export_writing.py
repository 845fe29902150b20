import csv
import io
import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.library.formats import WRITTEN_FORMATS, read_records, write_records
from litloop.works.record import Author, Notice, Work
from tests.support import needs

PIECES = [*"{}\\$&%#_~^@=+-'\"`,;:|<> aZ1éα熊", "and", " and ", "<i>", "&amp;", "others", "ER  - ", "10^3"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: " ".join("".join(pieces).split()))
words = texts.filter(bool)
people = st.builds(Author, family=words, given=texts) | st.builds(
    Author, family=words, organisation=st.just(True)
)
keys = st.from_regex(r"[A-Za-z0-9熊][a-z0-9:_./+-]{0,8}", fullmatch=True)
dois = st.sampled_from([None, "10.1000/a_b", "10.1175/1520-0493(1987)115<1606:garspp>2.0.co;2"])
links = st.sampled_from(["https://example.org/~a?b=1&c=%20_#d", "https://example.org/a,b;c--d.pdf"])


def tuples(elements):
    return st.lists(elements, max_size=3).map(tuple)


works = st.builds(
    Work,
    citekey=keys,
    aliases=tuples(keys),
    kind=st.sampled_from(
        ["", "article", "article-journal", "book", "chapter", "thesis", "graphic", "document"]
    ),
    title=words,
    authors=tuples(people),
    more_authors=st.booleans(),
    editors=tuples(people),
    year=st.none() | st.integers(-400, 2100),
    pages=texts | st.just("12-19"),
    keywords=tuples(words),
    url=links | st.just(""),
    doi=dois,
    published_doi=dois,
    arxiv=st.sampled_from([None, "2101.00001", "hep-th/9901001"]),
    pmid=st.sampled_from([None, "123"]),
    pmcid=st.sampled_from([None, "PMC123"]),
    openalex=st.sampled_from([None, "W123"]),
    scopus=st.sampled_from([None, "850123"]),
    cited_by_count=st.none() | st.integers(0, 10**6),
    retracted=st.booleans(),
    notices=tuples(st.builds(Notice, doi=dois, date=st.sampled_from(["", "2020-01-02"]))),
    open_urls=tuples(links),
    **dict.fromkeys(("venue", "volume", "issue", "publisher", "abstract"), texts),
)


@pytest.mark.parametrize("format", WRITTEN_FORMATS)
@given(written=st.lists(works, min_size=1, max_size=3))
def test_export_then_import_changes_nothing(tmp_path, format, written):
    path = tmp_path / f"library.{format.replace('csl', 'json')}"
    path.write_bytes(write_records(written, format).encode())
    reading = read_records(path)
    assert not reading.problems
    assert [entry.work for entry in reading.entries] == written


@pytest.mark.parametrize("start", "=+-@")
def test_no_cell_is_a_formula(work, start):
    text = f"{start}SUM(A1:A2)"
    risky = work.model_copy(update={"title": text, "authors": (Author(family=text),), "keywords": (text,)})
    (row,) = csv.DictReader(io.StringIO(write_records([risky], "csv")))
    assert [row[name] for name in ("title", "authors", "keywords")] == 3 * [f"'{text}"]


def test_pandoc_reads_latex_specials_as_text(work):
    title = r"50% of R&D costs $5 #1 a_b {c} ~d^e \input{f} DNA"
    bibtex = write_records([work.model_copy(update={"title": title})], "bib")
    command = [needs.program("pandoc"), "-f", "bibtex", "-t", "csljson"]
    (item,) = json.loads(
        subprocess.run(command, input=bibtex.encode(), capture_output=True, check=True).stdout
    )
    assert (item["title"], item["author"]) == (title, [{"family": "Reed", "given": "A."}])
