"""Ways in which a model points to a source without citing one that can be checked."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Findings, Sentence
from litloop.evidence.numbers import read_quantities
from litloop.evidence.prose import Statement, read_statements
from litloop.works.identifiers import parse_doi
from litloop.works.script import CJK, fold

_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_NAME = r"[A-ZÀ-Þ][a-zß-ž'’][A-Za-zÀ-ž'’-]*"
_AUTHOR_AND_YEAR = re.compile(
    rf"({_NAME})\s*(?:et\.? al\b|and colleagues|and co-?workers|等人?\s*[(（,，]?\s*{_YEAR})"
    rf"|({_NAME})(?:'s|’s)?\s?[(（]{_YEAR}(?:[,:;][^()]*)?[)）]"
    rf"|[(（;；]\s*(?:see |e\.g\.,? |cf\. )?({_NAME})(?: (?:and|&) {_NAME})?[,，]? ?{_YEAR}\s*[)）;；,:]"
    rf"|({_NAME}) (?:and|&) {_NAME},? {_YEAR}\b"
    rf"|([{CJK}]{{2}})等人?\s*[(（,，]\s*{_YEAR}"
)
_NOT_A_NAME = re.compile(
    r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|Spring|Summer|Autumn|Winter"
    r"|Since|Until|From|Before|After|In|By"
)
_MARKER = re.compile(
    r"[\[【]\^?(?:[1-9]\d{0,2})(?:\s*[,，;–-]\s*[1-9]\d{0,2})*[\]】]|<sup>\[?[\d,–\s-]+\]?</sup>(?=[.,\s]*$)"
)
_AN_INTERVAL = re.compile(r"(?:\bin|interval|range|CI|IQR|∈|区间|范围)[ :：=]*$")
_PLACEHOLDER = re.compile(
    r"[\[(（【<][^\[\]()（）]{0,25}"
    r"(?:citations? (?:needed|required|here)|(?:insert|add|needs?) (?:an? )?(?:citation|reference|source)s?"
    r"|(?:reference|source|ref)s? (?:needed|required|here)|来源请求|引用待补|待补充?引用|需要引用)"
    r"[^\[\]()（）]{0,25}[\])）】>]"
    r"|\[(?:refs?|references?|cite|citation|source|\?+|TODO|引用|文献|参考文献)\.?(?: ?\d*|:[^\]]*)\]"
    r"|\(Author,? Year\)",
    re.IGNORECASE,
)
_CITE = "Cite it as [@citekey], with a key that a search returned, or delete the statement."
_SAME_SENTENCE = 85


def check_attributions(sentence: Sentence, statement: Statement, works: Sequence[Cited]) -> None:
    own = statement.claim
    for words in statement.quotations if sentence.citekeys else ():
        own = own.replace(words, "")
    if statement.in_references:
        sentence.flag(
            "written_references", "Code writes the reference list. Delete this section.", fault=True
        )
        return
    markers = [
        m[0]
        for m in _MARKER.finditer(own)
        if m[0] in statement.prose and not _AN_INTERVAL.search(own[: m.start()])
    ]
    for empty in (*markers, *_PLACEHOLDER.findall(own)):
        sentence.flag("empty_citation", f"{empty} has nothing behind it. {_CITE}", fault=True)
    for mention in _AUTHOR_AND_YEAR.finditer(own):
        name = next(filter(None, mention.groups()))
        if not _NOT_A_NAME.fullmatch(name) and not any(_names(work, name) for work in works):
            sentence.flag(
                "uncited_source",
                f"“{mention[0].strip()}” is not a work that the sentence cites. {_CITE}",
                fault=True,
            )
    for doi in filter(None, map(parse_doi, (*own.split(), *statement.links))):
        if not any(work.source.work.doi == doi or _says(work, doi) for work in works):
            sentence.flag(
                "uncited_source", f"{doi} is not a work that the sentence cites. {_CITE}", fault=True
            )
    if not sentence.citekeys:
        _check_uncited(sentence, statement)


def _check_uncited(sentence: Sentence, statement: Statement) -> None:
    if statement.quotations:
        sentence.flag(
            "uncited_quote", "A quotation needs its source. Cite it, or drop the quotation marks.", fault=True
        )
    text = statement.prose
    figures = [text[q.start : q.end] for q in read_quantities(text) if not (q.incidental or q.computed)]
    if figures and not sentence.faults and statement.kind not in ("heading", "header"):
        message = f"No source is cited for {', '.join(figures[:4])}. Cite one, or mark the figure (computed)."
        sentence.flag("uncited_figure", message, fault=False)


def _names(work: Cited, name: str) -> bool:
    record = work.source.work
    people = (
        fold(f"{person.family}{person.given} {person.family}")
        for person in (*record.authors, *record.editors)
    )
    name = re.sub(r"['’]s$", "", name)
    return any(fold(name) in person for person in people) or name in record.venue or _says(work, name)


def _says(work: Cited, words: str) -> bool:
    whole_word = re.compile(rf"(?<![a-z]){re.escape(words)}(?![a-z])", re.IGNORECASE)
    return any(whole_word.search(page) for text in work.source.texts for page in text.pages)


def keep_marks(sentences: Sequence[tuple[Sentence, Statement]], earlier: Sequence[Findings]) -> None:
    """A sentence that failed, and has only lost its citation since, fails still."""
    failed = [
        (" ".join(statement.claim for statement in read_statements(before.text)), before)
        for findings in earlier
        for before in findings.cited
        if before.faults or before.support == "unsupported"
    ]
    for sentence, statement in sentences:
        for claim, before in failed if not sentence.citekeys else ():
            if fuzz.ratio(claim, statement.claim) >= _SAME_SENTENCE:
                codes = ", ".join(problem.code for problem in before.problems)
                message = f"It failed the check ({codes}) and only lost its citation. Correct or delete it."
                sentence.flag("citation_dropped", message, fault=bool(before.faults))
