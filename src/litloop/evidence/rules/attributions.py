"""Ways in which a model points to a source without citing one that can be checked."""

import re
from collections.abc import Iterator, Sequence

from litloop.evidence.cited import Cited
from litloop.evidence.findings import Sentence
from litloop.evidence.prose import Statement
from litloop.evidence.rules.figures import figures_of
from litloop.evidence.rules.namings import strangers

_MARKER = re.compile(
    r"[\[【［]\^?[1-9]\d{0,2}(?:\s*[,，;–-]\s*[1-9]\d{0,2})*[\]】］]"
    r"|(?:(?<=[^\W\d]{4})|(?<=[.,。，]))(?:\^\d{1,3}\b|[¹²³⁴-⁹][⁰¹²³⁴-⁹]*(?!\w))"
)
_AN_INTERVAL = re.compile(
    r"(?:\bin|interval|range|scale|CI|IQR|∈|区间|范围)(?: of|为)?[ :：=]*\[\d+, ?\d+\]$"
)
_PLACEHOLDER = re.compile(
    r"[\[(（【<][^\[\]()（）]{0,25}"
    r"(?:(?:citation|reference|source|ref)s? (?:needed|required|here|pending|to be added)"
    r"|(?:insert|add|needs?) (?:an? )?(?:citation|reference|source)s?"
    r"|来源请求|引用待补|待补充?引用|需要引用|†)[^\[\]()（）]{0,25}[\])）】>]"
    r"|\[(?:refs?|references?|cite|citation|source|\?+|@\W{0,20}|TODO|引用|文献|参考文献)"
    r"\.?(?: ?\d*|:[^\]]{0,200})\]"
    r"|[\[(]Authors?(?: et al\.)?,? Year[\])]|\\cite\w*\{\s*\}|\[[a-z]{2,}_?(?:19|20)\d\d\w*\]",
    re.IGNORECASE,
)
_OWN_WORDS = re.compile(
    r"(?:search(?:e[sd]|ing)?(?: for)?|quer(?:y|ies)|question|检索[词式]?|搜索|查询|问题)\W{0,4}$",
    re.IGNORECASE,
)
_CITE = "Cite it as [@citekey], with a key that a search returned, or delete the statement."


def check_attributions(sentence: Sentence, statement: Statement, works: Sequence[Cited]) -> None:
    if statement.in_references:
        message = "Code writes the reference list. Delete this section."
        sentence.flag("written_references", message, fault=True)
        return
    claim, prose = statement.claim, statement.prose
    for words in statement.quotations if sentence.citekeys else ():
        claim, prose = claim.replace(words, ""), prose.replace(words, "")
    for empty in _empty_citations(prose):
        sentence.flag("empty_citation", f"{empty} has nothing behind it. {_CITE}", fault=True)
    for named in strangers(claim, statement.links, works):
        message = f"“{named}” is not a work that the sentence cites. {_CITE}"
        sentence.flag("uncited_source", message, fault=True)
    if not sentence.citekeys:
        _check_uncited(sentence, statement)


def _empty_citations(prose: str) -> Iterator[str]:
    yield from (
        found[0]
        for found in _MARKER.finditer(prose)
        if not _AN_INTERVAL.search(prose[max(found.start() - 20, 0) : found.end()])
    )
    yield from _PLACEHOLDER.findall(prose)


def _check_uncited(sentence: Sentence, statement: Statement) -> None:
    # A query or a question in quotation marks is the writer's own.
    if any(not _OWN_WORDS.search(statement.claim.partition(words)[0]) for words in statement.quotations):
        message = "A quotation needs its source. Cite it, or drop the quotation marks."
        sentence.flag("uncited_quote", message, fault=True)
    figures = figures_of(statement.prose)
    if figures and not sentence.faults and statement.kind not in ("heading", "header"):
        message = (
            f"No source is cited for {', '.join(figures[:4])}. Cite one, or put (computed) or (proposed) "
            "after a figure of your own. One from memory keeps this warning."
        )
        sentence.flag("uncited_figure", message, fault=False)
