"""Statements: the sentences and table rows of a text, each with what it cites and what it quotes."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from litloop.evidence.prose.blocks import Block, Kind, cells, read_blocks
from litloop.evidence.prose.inline import HIDDEN, LITERAL, View, tidy, view
from litloop.evidence.prose.pandoc import Citation, Cite, IsKey, find_citations
from litloop.evidence.prose.quotations import Span, is_quotation, quoted_spans
from litloop.evidence.prose.sentences import split_sentences, trimmed
from litloop.works.script import CJK

_REFERENCES = re.compile(
    r"(?:[\dIVX]+\.?|[一二三四五六七八九十]+、)?\s*"
    r"(?:(?:key |selected |cited )?references?(?: list| cited| and notes)?|bibliography|citations"
    r"|(?:works|literature|sources) cited|(?:主要)?(?:参考|參考|引用)(?:文献|文獻|资料))"
    r"\s*(?:[/(（]\s*(?:references|参考文献)[)）]?)?[:：]?",
    re.IGNORECASE,
)
_BELOW_EVERY_HEADING = 7
_BRACKETED = re.compile(r"(?<!\^)\[[^\[\]]{1,300}\]|\([^()]{1,120}\)|（[^（）]{1,60}）")
_NOTE_CALL = re.compile(r"\[\^([^\]\s]+)\]")
_READS_AS_PROSE = re.compile(rf"(?:[A-Za-z]+,? +){{4}}[A-Za-z]|[{CJK}]{{6}}|\[@|et al\b")
_CALLOUT = re.compile(r"\s*(?:\[!\w+\]|\*\*|__|[\w ]{2,20}[:：]|⚠)")
_ATTRIBUTION = re.compile(r"(?:^|\s)(?:—+|--+|–)\s*[^—–]{0,60}$")
_EMPTIED = re.compile(r"\s*[(（][\s;,；，]*[)）]|\s+(?=[.,;:。，；](?!\d|\s?\.))")
_SAYS_SOMETHING = re.compile(r"""[\d"“‘「]|(?:\S+ ){3}|\w{20}|[Rr]etracted|撤稿""")
_INTRODUCES_SPEECH = re.compile(
    r"(?:\b(?:wr[io]tes?|sa(?:ys?|id)|state[sd]?|puts? it|words)|写道|指出|原文)[:：]$"
)
_SUBJECT = "this study"


@dataclass(frozen=True)
class Statement:
    start: int
    end: int
    line: int
    kind: Kind
    claim: str
    """What it says, as plain text without its citations. A row names its columns."""
    prose: str
    """The claim without code and maths."""
    cites: tuple[Cite, ...] = ()
    quotations: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    displayed: bool = False
    """A block quote, whose whole claim is offered as the source's words."""
    in_references: bool = False

    @property
    def citekeys(self) -> list[str]:
        return list(dict.fromkeys(cite.key for cite in self.cites))


def read_statements(
    markdown: str, is_key: IsKey = lambda key: False, *, strict: bool = False
) -> list[Statement]:
    """With `strict`, everything that a reader can see is read, code included."""
    return _Reader(markdown, is_key, strict).statements()


class _Reader:
    def __init__(self, markdown: str, is_key: IsKey, strict: bool) -> None:
        self._is_key = is_key
        self._strict = strict
        self._blocks = [block for block in read_blocks(markdown, strict=strict) if self._is_read(block)]
        self._line_starts = [0, *(line.end() for line in re.finditer(r"\r\n|\r|\n", markdown))]
        self._header: list[Statement] = []
        self._notes: dict[str, tuple[Cite, ...]] = {}
        self._references_level: int | None = None

    def statements(self) -> list[Statement]:
        self._take_citing_notes()
        read: list[Statement] = []
        for quoted, group in groupby(self._blocks, lambda block: block.quoted):
            blocks = list(group)
            if quoted is None or _CALLOUT.match(blocks[0].text):
                read += [statement for block in blocks for statement in self._read(block)]
            else:
                read += self._block_quote(blocks, read[-1] if read else None)
        return read

    def _is_read(self, block: Block) -> bool:
        return block.kind != "code" or (self._strict and bool(_READS_AS_PROSE.search(block.text)))

    def _take_citing_notes(self) -> None:
        """A footnote that only cites is the citation of the sentence that calls it."""
        called = {
            call[1]
            for block in self._blocks
            if not block.footnote
            for call in _NOTE_CALL.finditer(block.text)
        }
        for block in [block for block in self._blocks if block.footnote in called]:
            note = _Text(block, self._is_key).statement(0, len(block.text), self._strict)
            self._notes[str(block.footnote)] = self._notes.get(str(block.footnote), ()) + note.cites
            if note.cites and _says_nothing(note):
                self._blocks.remove(block)

    def _read(self, block: Block, *, whole: bool = False) -> Iterator[Statement]:
        text = _Text(block, self._is_key)
        if self._opens_references(block, tidy(text.view.seen)):
            return
        if block.kind == "header":
            self._header = [text.statement(*span, self._strict) for span in text.cells()]
        for start, end in text.sentences(whole=whole or block.kind != "paragraph"):
            statement = text.statement(start, end, self._strict)
            if block.kind == "row":
                statement = self._under_header(statement, text)
            notes = _NOTE_CALL.findall(text.view.prose, start, end)
            yield replace(
                statement,
                line=bisect_right(self._line_starts, statement.start),
                cites=statement.cites + tuple(cite for note in notes for cite in self._notes.get(note, ())),
                claim=self._without_notes(statement.claim),
                prose=self._without_notes(statement.prose),
                in_references=self._references_level is not None and not block.footnote,
            )

    def _without_notes(self, claim: str) -> str:
        defined = self._notes.keys()
        return _NOTE_CALL.sub(lambda call: "" if call[1] in defined else call[0], claim)

    def _opens_references(self, block: Block, words: str) -> bool:
        level = block.level or _BELOW_EVERY_HEADING
        if block.kind in ("heading", "paragraph") and _REFERENCES.fullmatch(words):
            self._references_level = level
            return True
        if block.kind == "heading" and level <= (self._references_level or 0):
            self._references_level = None
        return False

    def _under_header(self, row: Statement, text: "_Text") -> Statement:
        columns = list(
            zip(self._header, (text.statement(*span, self._strict) for span in text.cells()), strict=False)
        )
        filled = [(head, cell) for head, cell in columns if not _says_nothing(cell)]
        return replace(
            row,
            claim="; ".join(f"{head.claim}: {cell.claim}".removeprefix(": ") for head, cell in filled),
            prose="; ".join(f"{head.prose}: {cell.prose}".removeprefix(": ") for head, cell in filled),
            cites=row.cites + tuple(cite for head, _ in filled for cite in head.cites),
        )

    def _block_quote(self, blocks: list[Block], lead_in: Statement | None) -> list[Statement]:
        """Its paragraphs take their citation from any of them, or else from the line that leads in."""
        read = [statement for block in blocks for statement in self._read(block, whole=True)]
        cites = tuple(cite for statement in read for cite in statement.cites)
        if not cites and lead_in and lead_in.claim.endswith((":", "：")):
            cites = lead_in.cites
        has_marks = any(statement.quotations for statement in read)
        if not (cites or has_marks) and lead_in and _INTRODUCES_SPEECH.search(lead_in.claim):
            return [replace(statement, quotations=(statement.claim,)) for statement in read]
        return [
            replace(
                statement,
                cites=statement.cites or cites,
                displayed=statement.kind == "paragraph" and (not has_marks or bool(statement.quotations)),
            )
            for statement in read
            if len(read) == 1 or not (statement.cites and _says_nothing(statement))
        ] or read


def without_attribution(words: str) -> str:
    """A block quote without a closing `— Reed`."""
    return _ATTRIBUTION.sub("", words)


def _says_nothing(statement: Statement) -> bool:
    return not re.search(
        r"\w", re.sub(rf"(?i){_SUBJECT}|\bsee\b|\balso\b|\bpp?\.[\s\d–-]+|参?见", "", statement.claim)
    )


class _Text:
    """One block, parsed."""

    def __init__(self, block: Block, is_key: IsKey) -> None:
        self._block = block
        self.view = View(block.text, LITERAL * len(block.text)) if block.kind == "code" else view(block.text)
        self._citations = list(find_citations(self.view.prose, is_key))

    def cells(self) -> Iterator[Span]:
        start = 0
        for cell in cells(self._block.text):
            yield start, start + len(cell)
            start += len(cell) + 1

    def sentences(self, *, whole: bool) -> list[Span]:
        prose = self.view.prose
        if whole:
            return list(trimmed(prose, 0, len(prose)))
        brackets = [match.span() for match in _BRACKETED.finditer(prose)]
        trailing = [(citation.start, citation.end) for citation in self._citations if not citation.narrative]
        named = [(citation.start, citation.end) for citation in self._citations if citation.narrative]
        return list(split_sentences(prose, quoted_spans(prose)[0] + brackets + named, trailing))

    def statement(self, start: int, end: int, strict: bool) -> Statement:
        citations = [citation for citation in self._citations if start <= citation.start < end]
        claim = _without(citations, self.view.seen, start, end)
        prose = _without(citations, self.view.prose, start, end)
        return Statement(
            start=self._block.start + start,
            end=self._block.start + end,
            line=0,
            kind=self._block.kind,
            claim=_EMPTIED.sub("", tidy(claim)),
            prose=_EMPTIED.sub("", tidy(prose)),
            cites=tuple(cite for citation in citations for cite in citation.cites),
            quotations=_quotations(claim, claim if strict else prose, strict),
            links=tuple(link for at, link in self.view.links if start <= at < end),
        )


def _without(citations: list[Citation], text: str, start: int, end: int) -> str:
    """The stretch with its citations taken out. What else their brackets held is still a claim."""
    pieces = []
    for citation in citations:
        aside = f"({citation.aside})" if _SAYS_SOMETHING.search(citation.aside) else ""
        stands_alone = re.fullmatch(r"[\s\0.;,)）。|]*", text[citation.end : end])
        is_named = citation.narrative and not (
            stands_alone and re.search(r"""[(（—"”.|]\s*$|^\s*$""", text[start : citation.start])
        )
        pieces += [text[start : citation.start], _SUBJECT if is_named else aside]
        start = citation.end
    return "".join(pieces) + text[start:end]


def _quotations(claim: str, marks: str, strict: bool) -> tuple[str, ...]:
    """The quotations of `claim`, going by the marks of a view of it."""
    shown = [at for at, character in enumerate(claim) if character != HIDDEN]
    words, marks = "".join(claim[at] for at in shown), "".join(marks[at] for at in shown)
    spans, unclosed = quoted_spans(marks)
    if strict and unclosed is not None:
        spans = [*(span for span in spans if span[0] < unclosed), (unclosed, len(words) + 1)]
    return tuple(filter(is_quotation, (tidy(words[start + 1 : end - 1]) for start, end in spans)))
