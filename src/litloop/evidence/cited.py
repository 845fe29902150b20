"""The cited works of one check, each read and cut into passages only once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from litloop.evidence.corpus import Source
from litloop.evidence.findings import Evidence, Role
from litloop.evidence.prose.pandoc import Cite
from litloop.evidence.quotes import locate, surroundings
from litloop.library.passages import keyword_scores, sentences_of, split_passages
from litloop.project.ledger.quotes import Quote
from litloop.works.script import mostly_cjk
from litloop.works.text import Passage

_RECORDED = 4
_PASSAGES_OF_A_PAGE = 8


@dataclass
class Cited:
    source: Source

    @property
    def key(self) -> str:
        return self.source.work.citekey

    @cached_property
    def passages(self) -> list[Passage]:
        return [passage for text in self.source.texts for passage in split_passages(self.key, text)]

    @cached_property
    def sentences(self) -> list[Passage]:
        title = Passage(citekey=self.key, text=self.source.work.title, extent="abstract")
        own = [p.model_copy(update={"text": text}) for p in self.passages for text in sentences_of(p.text)]
        return [*own, title] if own else []

    @cached_property
    def standing_quotes(self) -> list[Quote]:
        """The recorded quotes that the work's present texts still hold."""
        texts = self.source.texts
        digests = {text.digest for text in texts}
        found = (
            q if q.text_digest in digests else locate(q.text, self.key, texts) for q in self.source.quotes
        )
        return list({quote.text: quote for quote in found if quote}.values())

    @cached_property
    def lost_quotes(self) -> list[Quote]:
        """Those that went when a file was replaced."""
        return [quote for quote in self.source.quotes if not locate(quote.text, self.key, self.source.texts)]

    def pages_named(self, cites: Iterable[Cite]) -> list[range]:
        """A page beyond the file's end is the journal's, and says nothing about the file."""
        keys = (self.key, *self.source.work.aliases)
        length = max((len(text.pages) for text in self.source.texts), default=0)
        return [pages for cite in cites if cite.key in keys for pages in cite.pages if pages.start <= length]

    def closest(self, claim: str, cites: Iterable[Cite], count: int) -> list[tuple[float, Evidence]]:
        """The recorded quotes and the best passages, each with how well its words fit the claim."""
        pool: list[Passage] = [*self.standing_quotes, *self.passages]
        # Across languages no word is shared: only the cited page and the recorded quotes lead anywhere.
        foreign = bool(pool) and mostly_cjk(claim) != mostly_cjk(pool[-1].text)
        named = self.pages_named(cites) if foreign else []
        if on_the_page := [p for p in pool if any(p.page in pages for pages in named)]:
            pool, count = on_the_page, _PASSAGES_OF_A_PAGE
        scores = keyword_scores(claim, [passage.text for passage in pool])
        ranked = sorted(zip(scores, pool, strict=True), key=lambda pair: -pair[0])
        recorded = [(s, p) for s, p in ranked if isinstance(p, Quote) and (s or foreign)][
            : _RECORDED * (1 + foreign)
        ]
        others = [(s, p) for s, p in ranked if not isinstance(p, Quote)][:count]
        best = ranked[0][0] if ranked else 0
        return [
            *((s + best * (foreign or s >= best / 2), self.evidence(p, "recorded")) for s, p in recorded),
            *((s, self.evidence(p, "passage")) for s, p in others),
        ]

    def evidence(self, passage: Passage, role: Role) -> Evidence:
        is_whole = role == "passage" and passage in self.passages
        before, after = ("", "") if is_whole else surroundings(passage, self.source.texts)
        text = " ".join(passage.text.split())
        return Evidence(
            citekey=self.key,
            text=text,
            page=passage.page,
            extent=passage.extent,
            role=role,
            before=before,
            after=after,
        )
