"""Digits that measure nothing: references, names, labels and dates."""

import re

from litloop.evidence.numbers.numerals import Numeral
from litloop.evidence.numbers.units import unit_at
from litloop.works.script import CJK, word_set

_LETTER = rf"[^\W\d{CJK}]"
_NOT_PROSE = re.compile(
    r"https?://\S+|\b10\.\d{4,}/\S+|\[[\d\s,;–-]*\]|\b\d+(?:[./]\d+){2,}|\b\d/\d\b(?![.,]\d)"
    r"|(?i:arxiv|PMID|ISBN|ISSN)[:：]? ?[\d.-]+"
    r"|^\W*(?:\d+(?:\.\d+)*(?:[.)]\s|[、）])|(?:[A-Z][a-z]+ ){1,2}\d{1,2}(?:[:)]| [–—] ))"
    # The locants of a chemical name, as in `1,25(OH)2D` and `2,4-dinitrophenol`.
    r"|\b\d{1,2}(?:,\d{1,2})*(?=\(OH\)|[-‐ ](?:di|tri)?hydrox)|\b\d(?:,\d)+(?=[-‐][a-z]{5})"
    r"|(?i:accessed|retrieved)(?: on)? (?:[A-Z]\w+ )?\d\d?\b"
)
_REFERENCES = re.compile(
    r"(?<=\w) ?\(\d{1,2}(?:\s?[,–-]\s?\d{1,3})*\)|(?<=[a-z)%][.,])\d{1,3}(?:[,–-]\d{1,3})*(?!\S)"
    r"|(?<=[:;,] )\(?\d\)|(?<=[：；，])（?\d）"
)
_IN_A_NAME = re.compile(rf"(?:{_LETTER}[-‐‑–@]?|{_LETTER}\d+[-./]|[#§第])$")
_NAME_GOES_ON = re.compile(rf"{_LETTER}|[-‐](?:[A-Z]|[α-ω])|['′’]")
_TWO_LETTERS = re.compile(r"(?!st|nd|rd|th)[A-Za-z]{2,4}(?![\w-])")
_LABELLED = re.compile(
    r"(?:\b(?:fig(?:ure)?|table|sec(?:tion)?|eq(?:uation)?|chapter|appendix|ref(?:erence)?|page|step"
    r"|pp?(?=\.)|no(?=\.)|type|phase|stage|grade|class|level|version|experiment|study|group|track"
    r"|task|model|claim|finding|hypothesis|question|RQ|theme"
    r"|chromosome|exon|interleukin|caspase)s?\.?"
    r"\s(?:\d+(?:, | and | or |[-–/]))*|(?<![代发列])[图表]\s?|(?:赛道|任务|实验|阶段|结论|要点)\s?"
    r"|(?:^|; )(?:#|no\.?|id|rank|pages?|序号|编号|页码): (?:\d+[,–-] ?)*)$",
    re.IGNORECASE,
)
_SUBJECTS = re.compile(
    r" (?:people|men|women|children|adults|patients|participants|subjects|mice)\b"
    r"|\s?[名例个人只篇条支种句项次位份组字家头株张对]"
)
_BEFORE_A_YEAR = re.compile(
    r"(?:\b(?:the|an?|this|that|in|since|from|until|by|to|and|or|before|after|between|during|its|their|early|late"
    r"|(?-i:[A-Z]\w+))|['’]s|[.,(])[ -]?$|^$",
    re.IGNORECASE,
)
_NO_NOUN = word_set(
    """a an and are as at but by compared for from had has have in is of on or out over per respectively than
    that the to versus vs was were when whereas which while with point points degree degrees unit units"""
)


def without_references(sentence: str) -> str:
    """With spaces for addresses, identifiers, list numbers and the numbers of references."""
    for pattern in (_NOT_PROSE, _REFERENCES):
        sentence = pattern.sub(lambda found: " " * len(found[0]), sentence)
    return sentence.replace("\n", " ")


def is_label(text: str, numeral: Numeral, *, has_unit: bool) -> bool:
    """As in `IL-6`, `Table 2`, `16S`, `007` and `T-helper 17 (Th17)`."""
    before = text[max(numeral.start - 40, 0) : numeral.start]
    after = text[numeral.end : numeral.end + 20]
    if _IN_A_NAME.search(before) and not (numeral.spelled and before.endswith("-")):
        return True
    written = text[numeral.start : numeral.end]
    if re.match(r"0\d", written) or re.match(rf" \([A-Za-z]+-?{re.escape(written)}\)", after):
        return True
    is_whole = numeral.step >= 1 or bool(re.search(r"(?i)(?:sec(?:tion)?|version)s?\.? $", before))
    # In `1000cfu` and `2.5mEq` the letters are a unit that the table lacks.
    is_measure = (not is_whole or numeral.figure >= 100) and _TWO_LETTERS.match(after)
    return not (has_unit or is_measure) and bool(
        (is_whole and _LABELLED.search(before)) or _NAME_GOES_ON.match(after)
    )


def counts_things(text: str, end: int) -> bool:
    """Whether a noun follows, so that the number has no unit left unsaid."""
    word = re.compile(r" ([a-z]+|[A-Z]{2,5}s)\b").match(text, end)
    return bool(_SUBJECTS.match(text, end) or (word and word[1] not in _NO_NOUN))


def is_date(text: str, numeral: Numeral) -> bool:
    before = text[max(numeral.start - 20, 0) : numeral.start]
    unit, end = unit_at(text, numeral.end)
    if re.match(r"\s?[月日]", text[numeral.end :]) or (
        re.search(r"\b(?:19|20)\d\d[-–/]$", before) and not unit
    ):
        return True
    if not re.fullmatch(r"(?:1[5-9]|20)\d\d", text[numeral.start : numeral.end]):
        return False
    if unit:
        return text[numeral.end : end].strip() in ("年", "s")
    if _SUBJECTS.match(text, end) or re.search(r"\b[nN] ?[=:] ?$", before):
        return False
    return bool(_BEFORE_A_YEAR.search(before)) or not counts_things(text, end)
