"""Markdown and plain text, with Pandoc citations or typed ones."""

import re
from pathlib import Path

from litloop.evidence.citations import cited_keys
from litloop.evidence.manuscripts.front_matter import front_matter, strings
from litloop.evidence.manuscripts.lists import take_list
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Manuscript
from litloop.evidence.manuscripts.typed import read_typed
from litloop.works.markup import COMMENT

_REPORT = "<!-- litloop report"
_HEAD = re.compile(r"\A\s*<!-- litloop report[^>]*-->(?:\s*# .*)?(?:\s*> \*\*.*(?:\n>.*)*)?")
_APPENDIX = re.compile(r"^<!-- litloop appendix -->", re.MULTILINE)
_DRAWN_LINE = re.compile(r"^(?:#|\||- \*\*|  - ).*", re.MULTILINE)
_PARAGRAPH = re.compile(r".+(?:\n.+)*")
_NOT_PROSE = re.compile(rf"^(```|~~~).*?^\1|{COMMENT}", re.MULTILINE | re.DOTALL)


def read_markdown(path: Path, text: str) -> Manuscript:
    document = Located.of_file(path, text)
    if text.lstrip().startswith(_REPORT) or _APPENDIX.search(text):
        return Manuscript(_report_body(document), is_report=True)
    settings, start = front_matter(path, text)
    document = document.between(start).sub(_NOT_PROSE, "")
    if re.search(r"\[[^][]*(?<![\w/])@\S|\\\w*cite", document.text) and cited_keys(document.text):
        # A list typed beside Pandoc citations is usually their rendering, so nothing cites it by name.
        body, typed = take_list(document)
        typed = [] if any(cited_keys(reference.typed) for reference in typed) else typed
        manuscript = Manuscript(body, typed, listed={reference.key for reference in typed})
    else:
        manuscript = read_typed(document)
    manuscript.bibliographies = [path.parent / name for name in strings(settings.get("bibliography"))]
    unused = " ".join(strings(settings.get("nocite")))
    manuscript.listed |= {"*"} if "@*" in unused else set(cited_keys(unused))
    return manuscript


def _report_body(report: Located) -> Located:
    """Without what litloop draws from the ledger, but with any citing text that a person added below."""
    report = report.sub(_HEAD, "")
    if not (appendix := _APPENDIX.search(report.text)):
        return report
    added = report.between(appendix.end()).sub(_DRAWN_LINE, "")
    added = added.sub(_PARAGRAPH, lambda found: found[0] if cited_keys(found[0]) else "")
    return Located.joined([report.between(0, appendix.start()), added])
