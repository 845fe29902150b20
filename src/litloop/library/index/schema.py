"""What the index holds: one entry for each work's record, and one for each passage of its full text.

Passages are entries of their own so that a long paper competes with abstracts on equal terms.
"""

from collections.abc import Iterator, Sequence

from tantivy import Document, Query, Schema, SchemaBuilder

from litloop.library.terms import prepare
from litloop.works.record import Work
from litloop.works.script import script_of
from litloop.works.text import Passage

VERSION = 3
"""Raise it when the fields, the terms or the cutting of passages change."""
TOKENIZER = "terms"

RECORD, PASSAGE, BOOKMARK = "record", "passage", "bookmark"
WITH_FULL_TEXT, UNDATED = "full_text", "undated"


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_unsigned_field("work", indexed=True, fast=True)
    builder.add_integer_field("year", fast=True)
    builder.add_text_field("tag", tokenizer_name="raw", index_option="basic")
    # `text` ranks. `whole` is the full text again, on the record, where AND and NOT can see all of it.
    for name in ("text", "title", "author", "whole"):
        builder.add_text_field(name, tokenizer_name=TOKENIZER)
    builder.add_bytes_field("stored", stored=True)
    return builder.build()


SCHEMA = _schema()


def tagged(tag: str) -> Query:
    return Query.term_query(SCHEMA, "tag", tag, index_option="basic")


def of_works(ids: Sequence[int]) -> Query:
    return Query.term_set_query(SCHEMA, "work", ids)


def entries(work_id: int, work: Work, passages: Sequence[Passage]) -> Iterator[Document]:
    record = _entry(work_id, work, RECORD)
    # The title counts twice, and values are added one by one so that no phrase spans two of them.
    for value in (work.title, work.title, work.abstract, *work.keywords):
        record.add_text("text", prepare(value))
    record.add_text("title", prepare(work.title))
    for person in work.authors or work.editors:
        record.add_text("author", prepare(f"{person.given} {person.family}"))
    record.add_text("tag", script_of(f"{work.title} {passages[0].text if passages else work.abstract[:100]}"))
    texts = [prepare(passage.text) for passage in passages]
    if passages:
        record.add_text("tag", WITH_FULL_TEXT)
        record.add_text("whole", " ".join(texts))
    yield record
    for passage, text in zip(passages, texts, strict=True):
        entry = _entry(work_id, work, PASSAGE)
        entry.add_text("text", text)
        entry.add_bytes("stored", passage.model_dump_json().encode())
        yield entry


def _entry(work_id: int, work: Work, kind: str) -> Document:
    entry = Document()
    entry.add_unsigned("work", work_id)
    entry.add_text("tag", kind)
    if work.year is None:
        entry.add_text("tag", UNDATED)
    else:
        entry.add_integer("year", max(-9999, min(work.year, 9999)))
    return entry
