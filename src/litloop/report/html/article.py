"""The text of the report, and the card of evidence behind each sentence."""

from collections.abc import Iterator

from litloop.evidence.findings import Evidence, Sentence
from litloop.evidence.marks import label
from litloop.evidence.prose.pandoc import Citation, Cite
from litloop.report.edition import Edition
from litloop.report.html.prose import checked_markdown
from litloop.report.html.tags import Content, Html, joined, outward, tag
from litloop.report.source import one_line, page_list
from litloop.report.tables import best_evidence, verdict, where
from litloop.works.record import Work

_SIGNS = {"fault": "✕", "warning": "!", "edited": "✎", "supported": "✓", "unjudged": "○"}
_ROLES = {"quote": "Quoted in the sentence", "recorded": "Recorded for a claim", "passage": "Closest passage"}


class Article:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._say = edition.say
        self._sentences = edition.findings.sentences
        self._numbers = {work.citekey: number for number, work in enumerate(edition.references, 1)}

    def text(self) -> Html:
        return checked_markdown(
            self._edition.parts.body,
            self._sentences,
            is_key=self._edition.works.__contains__,
            cite=self._citation,
            wrap=self._run,
            close=self._probe,
        )

    def cards(self) -> list[Html]:
        return [
            self._card(index) for index, sentence in enumerate(self._sentences) if self._has_card(sentence)
        ]

    def needing_attention(self) -> int:
        return sum(self.standing(sentence) in ("fault", "warning", "edited") for sentence in self._sentences)

    def standing(self, sentence: Sentence) -> str:
        if sentence.problems:
            return "fault" if sentence.faults else "warning"
        if sentence.start in self._edition.edited:
            return "edited"
        if not sentence.citekeys:
            return "own" if self._edition.by_model else "plain"
        return "supported" if sentence.support == "supported" else "unjudged"

    def _has_card(self, sentence: Sentence) -> bool:
        return self.standing(sentence) in _SIGNS

    def _run(self, index: int, text: Html) -> Html:
        sentence = self._sentences[index]
        card = f"e{index}" if self._has_card(sentence) else None
        return tag("span", f"sentence {self.standing(sentence)}", text, data_card=card)

    def _probe(self, index: int) -> Html:
        """The link after a sentence: its mark, its keyboard stop, and the way to its card."""
        sentence, say = self._sentences[index], self._say
        if not self._has_card(sentence):
            return Html()
        standing = self.standing(sentence)
        words = [label(sentence)] * bool(sentence.problems)
        words += [say("edited")] * (sentence.start in self._edition.edited)
        return tag(
            "a",
            f"probe {standing}",
            " ".join(filter(None, [_SIGNS[standing], "; ".join(words)])),
            href=f"#e{index}",
            id=f"s{index}",
            data_card=f"e{index}",
            aria_label=f"{say('Evidence')}: {'; '.join([*words, verdict(say, sentence)])}",
        )

    def _citation(self, citation: Citation, typed: str) -> Html:
        cites = [self._cite(cite, citation.narrative, f"-@{cite.key}" in typed) for cite in citation.cites]
        inside = joined(
            piece for cite in [*cites, *filter(None, [citation.aside])] for piece in ("; ", cite)
        )[2:]
        return tag("span", "citation", Html(inside if citation.narrative else f"({inside})"))

    def _cite(self, cite: Cite, narrative: bool, year_only: bool) -> Html:
        work = self._edition.works.get(cite.key)
        if not work:
            return tag("span", "unknown", f"{cite.key}?")
        pages = page_list(cite.pages)
        when = ", ".join(
            filter(None, [self._edition.year_of(work), pages and self._say("p. {page}", page=pages)])
        )
        who = "" if year_only else work.byline or work.citekey
        words = f"{who} ({when})" if narrative and when else " ".join(filter(None, [who, when]))
        return tag("a", "", words, href=f"#r{self._numbers[work.citekey]}", tabindex=-1)

    def _card(self, index: int) -> Html:
        sentence, say = self._sentences[index], self._say
        standing = self.standing(sentence)
        notes = [tag("li", problem.severity, problem.message) for problem in sentence.problems]
        if sentence.start in self._edition.edited:
            notes.append(tag("li", "edited", say("Edited since the check. No earlier verdict applies.")))
        return tag(
            "div",
            f"card {standing}",
            tag(
                "p",
                "verdict",
                tag("span", "", _SIGNS[standing], aria_hidden="true"),
                " ",
                self._headline(sentence),
            ),
            tag(
                "div",
                "said",
                self._said(sentence),
                tag("a", "back", "↩", href=f"#s{index}", title=say("Back")),
            ),
            tag("ul", "notes", notes) if notes else None,
            (self._source(sentence, work) for work in self._edition.cited_in(sentence)),
            id=f"e{index}",
        )

    def _headline(self, sentence: Sentence) -> str:
        words = [label(sentence)] * bool(sentence.problems) + verdict(self._say, sentence).split(", ")
        line = ", ".join(dict.fromkeys(word for part in words for word in part.split("; ")))
        return line[0].upper() + line[1:]

    def _said(self, sentence: Sentence) -> Html:
        return checked_markdown(
            one_line(sentence.text),
            [],
            is_key=self._edition.works.__contains__,
            cite=self._citation,
            wrap=self._run,
            close=self._probe,
        )

    def _source(self, sentence: Sentence, work: Work) -> Html:
        say = self._say
        credit = " ".join(filter(None, [work.byline, self._edition.year_of(work)]))
        title = work.title or work.citekey
        return tag(
            "figure",
            "source",
            map(self._excerpt, best_evidence(sentence, work)),
            tag(
                "figcaption",
                "",
                tag("span", "badge fault", say("Retracted")) if work.retracted else None,
                tag("b", "", f"{credit} ") if credit else None,
                outward(work.link, title) if work.link else title,
            ),
        )

    def _excerpt(self, item: Evidence) -> Iterator[Content]:
        before, after = _lead_in(item.before), item.after.rstrip()
        yield tag(
            "p",
            "place",
            self._say(_ROLES[item.role]),
            tag("span", "badge warning" if item.extent == "abstract" else "badge", where(self._say, item)),
        )
        ending = "" if not after or after.endswith(tuple(".!?。！？")) else " …"
        yield tag("blockquote", "", before, tag("mark", "", item.text), after, ending)


def _lead_in(before: str) -> str:
    return f"… {before.lstrip()}" if before.strip() else ""
