"""The text of the report, and the card of evidence behind each sentence."""

from collections.abc import Iterator, Sequence

from litloop.evidence.findings import Evidence, Role, Sentence
from litloop.evidence.prose.pandoc import Citation, Cite
from litloop.report.edition import Edition
from litloop.report.html.prose import checked_markdown
from litloop.report.html.tags import Content, Html, joined, outward, tag
from litloop.report.passages import best_evidence
from litloop.report.source import one_line, page_list
from litloop.report.tables import problems, verdicts, where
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
        return self._marked_up(self._edition.parts.body, self._sentences)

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
        words = problems(say, sentence)
        words += [say("edited")] * (sentence.start in self._edition.edited)
        return tag(
            "a",
            f"probe {standing}",
            " ".join(filter(None, [_SIGNS[standing], "; ".join(words)])),
            href=f"#e{index}",
            id=f"s{index}",
            data_card=f"e{index}",
            aria_label=f"{say('Evidence')}: {self._headline(sentence)}",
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
            filter(
                None,
                [
                    self._edition.year_of(work),
                    pages and self._say("p. {page}", page=pages).replace(" ", "\u00a0"),
                ],
            )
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
                self._marked_up(one_line(sentence.text).lstrip("#"), []),
                tag("a", "back", "↩", href=f"#s{index}", title=say("Back")),
            ),
            tag("ul", "notes", notes) if notes else None,
            (self._source(sentence, work) for work in self._edition.cited_in(sentence)),
            id=f"e{index}",
        )

    def _headline(self, sentence: Sentence) -> str:
        line = ", ".join(verdicts(self._edition, sentence))
        return line[0].upper() + line[1:]

    def _marked_up(self, markdown: str, sentences: Sequence[Sentence]) -> Html:
        is_key = self._edition.works.__contains__
        return checked_markdown(
            markdown, sentences, is_key=is_key, cite=self._citation, wrap=self._run, close=self._probe
        )

    def _source(self, sentence: Sentence, work: Work) -> Html:
        say = self._say
        title = work.title or work.citekey
        return tag(
            "figure",
            "source",
            map(self._excerpt, best_evidence(sentence, work)),
            tag(
                "figcaption",
                "",
                tag("span", "badge fault", say("Retracted")) if work.retracted else None,
                tag("b", "", f"{self._edition.name_of(work)} ") if work.byline else None,
                outward(work.link, title) if work.link else title,
            ),
        )

    def _excerpt(self, item: Evidence) -> Iterator[Content]:
        before, after = _lead_in(item.before, item.role), item.after.rstrip()
        yield tag(
            "p",
            "place",
            self._say("A guess: no word ties it to the sentence" if item.guessed else _ROLES[item.role]),
            tag("span", "badge warning" if item.extent == "abstract" else "badge", where(self._say, item)),
        )
        ending = "" if not after or after.endswith(tuple(".!?。！？")) else " …"
        yield tag("blockquote", "", before, tag("mark", "", item.text), after, ending)


def _lead_in(before: str, role: Role) -> str:
    """A passage starts with a sentence; the context of a quote may start anywhere."""
    return before.lstrip() if role == "passage" or not before.strip() else f"… {before.lstrip()}"
