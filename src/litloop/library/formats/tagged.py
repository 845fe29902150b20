"""The one reader for formats in which each line starts with a tag."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from litloop.library.formats.dialects import Dialect, Tags
from litloop.library.formats.fields import pick
from litloop.library.formats.reading import Reading
from litloop.works.script import CJK

_WRAPPED_CJK = re.compile(f"(?<=[{CJK}，。、；])\n(?=[{CJK}])")


@dataclass(slots=True)
class _Field:
    line: int
    tag: str
    lines: list[str]
    after_gap: bool


def read(text: str, reading: Reading, dialect: Dialect) -> None:
    records = list(_records(text, dialect))
    if len(records) > 1 and _is_closed(records[-2], dialect) and not _is_closed(records[-1], dialect):
        reading.reject(
            records.pop()[0].line, f"the file ends inside this record, before its {dialect.end} line"
        )
    for record in records:
        tags = _tags(record, dialect)
        if tags.keys() - {dialect.end}:
            reading.take(record[0].line, pick(tags, dialect.table) | dialect.refine(tags))


def _is_closed(record: list[_Field], dialect: Dialect) -> bool:
    return record[-1].tag == dialect.end


def _fields(text: str, dialect: Dialect) -> Iterator[_Field]:
    current, gap = None, False
    # Exports that were joined into one file keep their byte-order marks.
    for number, line in enumerate(io.StringIO(text.replace("\ufeff", "")), 1):
        if not (line := line.rstrip()):
            gap = True
            continue
        if tagged := dialect.line.match(line):
            current = _Field(number, tagged[1], [tagged[2] or ""], gap)
            if current.tag not in dialect.ignored:
                yield current
        elif current:
            current.lines.append(line.strip())
        gap = False


def _records(text: str, dialect: Dialect) -> Iterator[list[_Field]]:
    record: list[_Field] = []
    started = False
    for field in _fields(text, dialect):
        if record and (record[-1].tag == dialect.end or (started and field.tag == dialect.start)):
            yield from _separated(record, dialect)
            record, started = [], False
        started = started or field.tag == dialect.start
        record.append(field)
    if record:
        yield from _separated(record, dialect)


def _separated(record: list[_Field], dialect: Dialect) -> Iterator[list[_Field]]:
    """Where a first line is lost, an empty line between two titles still shows that a new record begins."""
    title = dialect.table["title"][0]
    start, gap, titled = 0, 0, False
    for index, field in enumerate(record):
        if field.after_gap and titled:
            gap = index
        if field.tag == title:
            if gap > start:
                yield record[start:gap]
                start = gap
            titled = True
    yield record[start:]


def _tags(record: list[_Field], dialect: Dialect) -> Tags:
    tags: Tags = {}
    for field in record:
        values = field.lines
        if len(values) > 1 and field.tag not in dialect.lists:
            values = [_WRAPPED_CJK.sub("", "\n".join(values))]
        for value in values:
            if value:
                tags.setdefault(field.tag, []).append(value)
    return tags
