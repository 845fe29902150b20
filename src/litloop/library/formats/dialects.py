"""The tagged formats, as tables for the one reader in `tagged`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from litloop.library.formats.fields import Fields, Table

Tags = dict[str, list[str]]


def _nothing(_tags: Tags) -> Fields:
    return {}


@dataclass(frozen=True)
class Dialect:
    line: re.Pattern[str]
    """Splits a line into its tag and its value. Any other line continues the one before."""
    opening: re.Pattern[str]
    """How the first record is recognised."""
    start: str
    table: Table
    end: str | None = None
    lists: frozenset[str] = frozenset()
    """Tags under which each continuing line is a value of its own."""
    ignored: frozenset[str] = frozenset()
    refine: Callable[[Tags], Fields] = _nothing
    """The fields whose tag depends on the rest of the record."""


def _table(**tags: str) -> dict[str, tuple[str, ...]]:
    return {name: tuple(listed.split()) for name, listed in tags.items()}


def _refine_ris(tags: Tags) -> Fields:
    kind = tags.get("TY", [""])[0].upper()
    editors = {"BOOK": "A3", "CHAP": "A2", "CONF": "A2", "CPAPER": "A2", "EDBOOK": "A2", "ENCYC": "A2"}
    # Each database has picked its own custom field for the PubMed id.
    databases = " ".join([*tags.get("DB", ()), *tags.get("DP", ())]).lower()
    pmids = {"scopus": "C2", "embase": "C5", "pubmed": "AN", "nlm": "AN"}
    chosen = {
        "editors": "ED" if "ED" in tags else editors.get(kind),
        "pmid": next((tag for name, tag in pmids.items() if name in databases), None),
    }
    fields = {name: tags[tag] for name, tag in chosen.items() if tag in tags}
    if kind == "BOOK" and "BT" in tags and not tags.keys() & {"TI", "T1"}:
        fields |= {"title": tags["BT"], "venue": []}
    return fields


def _refine_medline(tags: Tags) -> Fields:
    identifiers = [*tags.get("AID", ()), *tags.get("LID", ())]
    fields = {"doi": [value.removesuffix("[doi]") for value in identifiers if value.endswith("[doi]")]}
    if "BTI" in tags:
        fields["kind"] = ["chapter" if "TI" in tags else "book"]
    return fields


RIS = Dialect(
    line=re.compile(r"\s*([A-Z][A-Z0-9]|[A-Z]{3,4}(?=  ))[ \t\xa0]+[-–](?:\s+|$|(?<=  -))(.*)"),
    opening=re.compile(r"^[ \t]*TY[ \t\xa0]+[-–]", re.MULTILINE),
    start="TY",
    end="ER",
    lists=frozenset({"KW", "UR", "L1", "L4", "DO", "AU", "A1", "A2", "ED"}),
    refine=_refine_ris,
    table=_table(
        kind="TY",
        label="ID LB",
        title="TI T1 CT ST",
        authors="AU A1",
        year="PY Y1 DA",
        venue="JF T2 JO BT JA J2 J1 C3",
        volume="VL",
        issue="IS CP",
        first_page="SP",
        last_page="EP",
        article_number="C7",
        publisher="PB",
        doi="DO DOI DI M3",
        pmcid="PMCID C2",
        url="UR L2 L3",
        keywords="KW",
        abstract="AB N2",
        note="N1",
        files="L1 L4 UR",
        source="DB",
    ),
)

WEB_OF_SCIENCE = Dialect(
    line=re.compile(r"([A-Z][A-Z0-9])(?: (.*)|$)"),
    opening=re.compile(r"^(?:FN .*\s+VR \d|PT [A-Z]\s+[A-Z]{2} )", re.MULTILINE),
    start="PT",
    end="ER",
    lists=frozenset({"AU", "AF", "BA", "BF", "BE", "CA", "GP"}),
    ignored=frozenset({"FN", "VR", "EF"}),
    table=_table(
        kind="DT PT",
        title="TI",
        authors="AF AU BF BA",
        organisations="CA",
        editors="BE",
        year="PY EA PD",
        venue="SO",
        volume="VL",
        issue="IS",
        first_page="BP",
        last_page="EP",
        article_number="AR",
        publisher="PU",
        doi="DI",
        pmid="PM",
        keywords="DE",
        abstract="AB",
        cited_by_count="TC",
    ),
)

MEDLINE = Dialect(
    line=re.compile(r"([A-Z]{2,4}) *- ?(.*)"),
    opening=re.compile(r"^PMID *- ?\d", re.MULTILINE),
    start="PMID",
    refine=_refine_medline,
    table=_table(
        kind="PT",
        title="TI BTI TT",
        authors="FAU AU",
        organisations="CN",
        editors="FED ED",
        year="DP DEP",
        venue="JT TA BTI",
        volume="VI",
        issue="IP",
        pages="PG",
        publisher="PB",
        pmid="PMID",
        pmcid="PMC",
        keywords="OT MH",
        abstract="AB OAB",
    ),
)

ENDNOTE = Dialect(
    line=re.compile(r"%(\S)(?:\s+(.*)|$)"),
    opening=re.compile(r"^%0 \w|^%[AT] .*\s+%[A-Z] ", re.MULTILINE),
    start="0",
    lists=frozenset("AEKU>"),
    table=_table(
        kind="0",
        label="F",
        title="T",
        authors="A",
        editors="E",
        year="D 8",
        venue="J B",
        volume="V",
        issue="N",
        pages="P",
        publisher="I",
        doi="R",
        pmcid="2",
        url="U",
        keywords="K",
        abstract="X",
        note="Z",
        files=">",
    ),
)

REFWORKS = Dialect(
    line=re.compile(r"([A-Z][A-Z0-9]|vo)(?: (.*)|$)"),
    opening=re.compile(r"^RT \w.*\s+[A-Z][A-Z0-9] ", re.MULTILINE),
    start="RT",
    table=_table(
        kind="RT",
        label="ID",
        title="T1",
        authors="A1",
        editors="A2",
        year="YR FD",
        venue="JF T2 JO",
        volume="VO vo",
        issue="IS",
        first_page="SP",
        last_page="OP",
        publisher="PB",
        doi="DO",
        url="UL LK",
        keywords="K1",
        abstract="AB",
        note="NO",
    ),
)

NOTEEXPRESS = Dialect(
    line=re.compile(r"\{([^{}]{1,40})\}[:：]\s*(.*)"),
    opening=re.compile(r"^\{Reference Type\}", re.MULTILINE),
    start="Reference Type",
    lists=frozenset({"Author", "Keywords"}),
    table=_table(
        title="Title",
        authors="Author",
        editors="Editor",
        year="Year Date",
        volume="Volume",
        issue="Issue",
        pages="Pages",
        publisher="Publisher",
        doi="DOI",
        url="URL",
        keywords="Keywords",
        abstract="Abstract",
    )
    | {"kind": ("Reference Type",), "venue": ("Journal", "Secondary Title", "Tertiary Title")},
)

BY_SUFFIX = {".ris": RIS, ".ciw": WEB_OF_SCIENCE, ".nbib": MEDLINE, ".enw": ENDNOTE, ".net": NOTEEXPRESS}
ALL = (*BY_SUFFIX.values(), REFWORKS)
