"""Writing RIS."""

import re
from collections.abc import Iterable

from litloop.library.formats.fields import flatten, note_lines
from litloop.library.formats.kinds import read_kind
from litloop.works.record import Work

_TYPES = "JOUR MGZN NEWS BOOK CHAP CPAPER ENCYC THES RPRT ELEC BLOG DATA COMP PAT STAND MANSCPT MAP"
_TYPE_OF = {read_kind([name]): name for name in _TYPES.split()}
_TAGS = {
    "citekey": "ID",
    "title": "TI",
    "authors": "AU",
    "editors": "ED",
    "year": "PY",
    "venue": "T2",
    "volume": "VL",
    "issue": "IS",
    "first_page": "SP",
    "last_page": "EP",
    "publisher": "PB",
    "doi": "DO",
    "url": "UR",
    "keywords": "KW",
    "abstract": "AB",
    "source": "DB",
}


def write(works: Iterable[Work]) -> str:
    return "\n".join(map(_record, works))


def _record(work: Work) -> str:
    fields = flatten(work)
    if work.kind and work.kind not in _TYPE_OF:
        fields["csl_type"] = [work.kind]
    if span := re.fullmatch(r"(\w+)-(\w+)", work.pages):
        fields |= {"first_page": [span[1]], "last_page": [span[2]]}
    else:
        fields["first_page"] = fields.get("pages", [])
    lines = [
        ("TY", _TYPE_OF.get(work.kind, "GEN")),
        *((tag, value) for name, tag in _TAGS.items() for value in fields.get(name, ())),
        *(("N1", line) for line in note_lines(fields, without=_TAGS)),
        ("ER", ""),
    ]
    return "".join(f"{tag}  - {value}\n" for tag, value in lines)
