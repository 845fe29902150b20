"""What a paper says of its own publication: DOI, arXiv id and year."""

import re
from collections import Counter
from collections.abc import Iterator

from litloop.library.papers.pdf.flow import Typesetter
from litloop.library.papers.pdf.lines import Line, Page
from litloop.library.papers.pdf.title import Title, letters
from litloop.works.identifiers import parse_arxiv, parse_doi

_MAX_LINES_ABOVE_TITLE = 20
_DOI = re.compile(r"10\.\d{4,9}/\s?\S*")
_LABEL = re.compile(
    r"(?i)(?:\(?(?:https?://)?(?:dx\.)?doi\.org/\s?|\(?\bdoi\b[\s:：]*|digital object identifier:? )+$"
)
_OF_ITSELF = re.compile(
    r"""(?ix) © | copyright | \bcitation: | \bcite\s(?:this|as) | to\s(?:cite|link\sto)\sthis | ACM\sreference
      | this\s(?:article|paper)\b[\s:(]*$ | \bIS[BS]N\b | published\sonline | \b(?:bio|med)rxiv\spreprint
      | 文章编号 | 中图分类号"""
)
_OF_ANOTHER = re.compile(
    r"""(?ix) comment(?:ary)?\son | (?:correction|erratum|corrigendum|reply|response)\sto | refers\sto
      | (?:original|related)\s(?:article|version|paper) | \b(?:see|data|dataset|code)\b"""
)
# Zenodo, Dryad, figshare, OSF, Dataverse, Mendeley Data and the funder registry.
_NOT_A_PAPER = ("10.5281/", "10.5061/", "10.6084/", "10.17605/", "10.7910/", "10.17632/", "10.13039/")
_PLACEHOLDER = re.compile(r"xxx|nnn|/0{4,}[.0]*$|10\.1145/1122445\.1122456")
_ARXIV_STAMP = re.compile(r"arXiv:(\S+?)v\d+\s+\[")
_YEAR = r"(?<![\d./-])((?:19|20)\d\d)(?![\d/]|[-–]\d{3})"
_YEAR_SIGNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\({_YEAR}\),? \d+ ?[:,(]|\b\d+ ?\({_YEAR}\) \d|{_YEAR}(?:, | ?; ?| )\d+ ?[:,(]",
        rf"\b(?:proceedings|volume|vol\.|published)\b.{{0,60}}?{_YEAR}",
        rf"(?:©|copyright|\bc ?○?(?= \d))\D{{0,20}}{_YEAR}",
    )
]


class FrontPage:
    def __init__(
        self,
        page: Page,
        furniture: list[list[Line]],
        metadata: dict[str, str],
        title: Title,
        setter: Typesetter,
    ) -> None:
        """`furniture` is that of this page and the next few."""
        above = {line for line in page.lines if title.lines and line.y > title.lines[0].y + 1}
        # Where articles run on, as letters do, the page opens with the end of the one before.
        page = page.without(above) if len(above) > _MAX_LINES_ABOVE_TITLE else page
        self._page = page
        self._title = title
        self._paragraphs = setter.paragraphs(page.lines)
        self._body_size = setter.body_size
        self._running = [line.text for lines in furniture for line in lines]
        # Some publishers put the abstract under Subject, and others the citation.
        self._declared = [metadata["doi"], metadata["Subject"] if len(metadata["Subject"]) < 200 else ""]

    @property
    def below_title(self) -> list[Line]:
        if not self._title.lines:
            return []
        last = self._title.lines[-1]
        return [line for line in self._page.lines if line.y < last.y and line.upright]

    def doi(self) -> str | None:
        """The paper's own DOI. One that may be cut short, or another work's, is passed over."""
        stated = (doi for text in (*self._declared, *self._running) for _, doi in _dois([text]))
        printed = (
            doi
            for paragraph in self._paragraphs
            for before, doi in _dois([line.text for line in paragraph])
            if self._introduces_own(before, paragraph) and not doi.startswith(_NOT_A_PAPER)
        )
        found = [*stated, *printed]
        whole = (doi for doi in found if not any(_cut_from(other, doi) for other in found))
        return next(whole, None)

    def arxiv(self) -> str | None:
        stamps = (
            _ARXIV_STAMP.match(text) for text in (*self._running, *(line.text for line in self._page.lines))
        )
        return next((parse_arxiv(stamp[1]) for stamp in stamps if stamp), None)

    def year(self) -> int | None:
        """From the journal's line, the date of publication or the copyright; never from the prose."""
        outside = [line.text for lines in self._paragraphs if self._in_margin(lines) for line in lines]
        notices = [line.text for line in self._page.lines if re.search(r"©|Copyright|Published", line.text)]
        for texts in ([*self._declared, *self._running], outside, notices):
            for sign in _YEAR_SIGNS:
                years = Counter(max(found.groups("")) for text in texts for found in sign.finditer(text))
                if years:
                    return int(years.most_common(1)[0][0])
        stamp = re.search(r"(\d\d)\d\d(?:\.|\d{3}$)", self.arxiv() or "")
        return int(stamp[1]) + (1900 if stamp[1] > "90" else 2000) if stamp else None

    def _in_margin(self, paragraph: list[Line]) -> bool:
        """Whether it stands above the title, or is the page's last word and no footnote."""
        top = self._title.lines[0].y if self._title.lines else 0.9 * self._page.height
        footnote = re.match(r"[*∗†‡]|\[?\d{1,2}[\].]? ?[^\W\d]", paragraph[0].text)
        return paragraph[-1].y > top or (paragraph[0].y < 0.08 * self._page.height and not footnote)

    def _introduces_own(self, before: str, paragraph: list[Line]) -> bool:
        before = _LABEL.sub("", before).strip()
        title = letters(self._title.text)
        if len(title) > 15 and title in letters(before):
            return True
        if _OF_ANOTHER.search(before[-150:]):
            return False
        if not before:
            return not self._continues_a_citation(paragraph)
        dates = re.match(r"(?i)received|accepted|published", before)
        return bool(dates or _OF_ITSELF.search(before) or self._in_margin(paragraph))

    def _continues_a_citation(self, paragraph: list[Line]) -> bool:
        """Whether a DOI that has a line to itself belongs to the words just above it."""
        index = self._paragraphs.index(paragraph)
        above = self._paragraphs[index - 1] if index else []
        if not above or not 0 < above[-1].y - paragraph[0].y < 1.5 * paragraph[0].size:
            return False
        text = " ".join(line.text for line in above)
        cites = _OF_ANOTHER.search(text[-150:]) or re.search(r"et al\.|, [A-Z]\.|\bat:?$", text)
        return bool(cites) and not (_OF_ITSELF.search(text) or self._in_margin(above))


def _cut_from(whole: str, part: str) -> bool:
    """Whether `part` is `whole` cut short, rather than the paper of which `whole` is a figure."""
    return whole != part and whole.startswith(part) and not re.fullmatch(r"\.[a-z]?\d{3}", whole[len(part) :])


def _dois(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each DOI in a paragraph, mended where a line breaks it, with the words before it."""
    text = re.sub(r"\b10\.\n(?=\d{4})|(?<=10\.\d{4})\n(?=/)", lambda m: m[0].strip(), "\n".join(lines))
    for found in _DOI.finditer(text):
        doi = "".join(found[0].split())
        rest = re.match(r"\n([a-z\d(./_-]\S*)( ?)", text[found.end() :])
        if rest and re.search(r"\d", rest[1]):
            if doi[-1] in "./-_" or not rest[2]:
                doi += rest[1]
            elif re.search(r"\d[./-]\w|[a-z]\.\d", rest[1]):
                continue
        bare = parse_doi(doi)
        if bare and re.search(r"/.*\d", bare) and bare[-1] not in "-_" and not _PLACEHOLDER.search(bare):
            yield text[: found.start()].replace("\n", " "), bare
