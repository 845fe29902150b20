"""Every parser that we wrote, with a text that it reads well, and seeded ways of spoiling that text."""

import asyncio
import re
from contextlib import contextmanager, suppress

from litloop.errors import LitloopError
from litloop.evidence.audit import audit
from litloop.evidence.quotes import locate
from litloop.evidence.references.parsing import parse_reference
from litloop.library.formats import NotAnExportError, read_records, write_records
from litloop.library.formats.latex import to_unicode
from litloop.library.papers.plain import read_plain
from litloop.library.search import LibrarySearch
from litloop.project.project import Project
from litloop.project.settings import load_settings
from litloop.sources.dialects import as_words
from litloop.sources.query import parse
from litloop.workflows.knowledge.statements import read_statements
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.language import quick_lacks
from litloop.workflows.loops.record import LoopRecord
from litloop.works.citekeys import suggest_citekey
from litloop.works.identifiers import parse_arxiv, parse_doi
from litloop.works.markup import plain_text
from litloop.works.matching import blocks
from litloop.works.names import parse_authors
from litloop.works.people import same_authors
from litloop.works.titles import compare_titles
from tests.faults.scenarios import SHADE
from tests.support import checking, loops

SPLINTERS = [
    *"{}()[]<>\\\"'`@#$%&*_^~|/:;,.-–=+?! \t\n\r“”‘’…（），。、²①٣ßİǅ\u0301\u200b\ufeff\x0c\x1c\u2028𝑥地a1A",
    *("\n\n", " and ", " AND ", " OR ", "NOT ", "et al.", "[@", "\\cite{", "\\begin{", "<!--", "&#", "```"),
    *("10.", "1e999", "9" * 25, "0", "2020", "万", "×10^", "±", "http://", "A. ", "> ", "- ", "$$", "null"),
]
WORK = SHADE.model_copy(update={"citekey": "moor2019", "pages": "1-9", "keywords": ("shade", "地衣")})
NAMES = "van der Moor, Jr., B.-J. and {Lichen Trust} and Ann O'Reed and WANG Ming and 欧阳明 and others"
TYPED = (
    "[1] Moor, B., & Reed, A. (2019). Shade and lichens. J. Rock Biol., 12(3), 1–9. doi:10.5555/alpine.3\n"
    "[2] 王明, 李华. 高山地衣的生长[J]. 生态学报, 2021, 41(2): 10-19.\n"
    '[3] A. Reed et al., "Moss carpets," in Proc. Bogs, 2020, pp. 3-4. arXiv:2101.00001v2\n'
)
PROSE = (
    "# Growth\n\nReed (2020) found that “Salt spray did not slow … growth of mature thalli” "
    "[see @reed2020, p. 2; -@moss2019]. It *rose* by 12% (p < 0.05; 8.5–15.5), or 5.2 × 10^-1 mm a year "
    "\\cite{reed2020}.[^1] 语料库共有1.46亿字[@wang2022]。\n\n> - `code` $x^2$ [a link](http://a.example)\n\n"
    "| Aspect | Cover (%) |\n|---|---|\n| North [@reed2020] | 41.5 |\n\n[^1]: Twenty-five thousand spores.\n"
)
LATEX = (
    "\\documentclass{article}\\newcommand{\\li}[1]{lichen #1}\n\\begin{document}\\section{On \\li{s}}\n"
    "They grew by 12\\% % or less\n$x_1$ ``in the shaded plots'' \\citep[see][p.~2]{granite2001,b}.\n"
    "\\begin{tabular}{ll} a & \\SI{3}{mm} \\cite{b} \\\\ \\end{tabular}\\begin{thebibliography}{9}\n"
    '\\bibitem{b} M\\"uller, A. (2020). \\emph{Bog mosses}.\\end{thebibliography}\\end{document}\n'
)
PAPER = f"Lichens\n\nAnn Reed\n\nThey grow [1, 2] (Moor & Reed, 2019; 王明, 2021).\n\nReferences\n\n{TYPED}"
EXPORTS = {
    **{f"a.{suffix}": write_records([WORK], suffix) for suffix in ("ris", "csv")},
    "a.json": write_records([WORK], "csl"),
    "a.bib": f'@string{{j = "Rock"}}\n@article{{a, author={{{NAMES}}}, title={{{{C}}O$_2$ \\"uptake}},\n'
    ' journal=j # " Biology", year=2019, month=may, pages={1--9}, file={:a.pdf:PDF}}\n@book(b, title="B")\n',
    "a.nbib": "PMID- 1\nTI  - Shade\n      plots.\nFAU - Moor, B\nDP  - 2019\nAID - 10.5555/a [doi]\n",
    "a.enw": "%0 Journal Article\n%A Moor, B.\n%T Shade\n%D 2019\n%P 1-9\n%R 10.5555/a\n",
    "savedrecs.txt": "FN Clarivate\nVR 1.0\nPT J\nAU Moor, B\n   Reed, A\nTI Shade\nPY 2019\nTC 3\nER\nEF\n",
    "a.xml": "<xml><records><record><contributors><authors><author>Moor, B.</author></authors></contributors>"
    "<titles><title><style>Shade</style></title></titles>"
    "<dates><year>2019</year></dates></record></records></xml>",
}


@contextmanager
def parsers(folder):
    """Name → (function of a text, sample). A function may refuse the text, and may fail in no other way."""
    loops.stock(folder)
    with Project(folder, load_settings(offline=True, embedder="none")) as project:
        library = LibrarySearch(project)

        def saved(name, text):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8", newline="")
            return folder / name

        def export(name):
            return lambda text: _export(saved(name, text))

        def manuscript(name):
            return lambda text: asyncio.run(audit(project, saved(name, text), deep=True))

        def artifact(kind, name):
            loop = LoopRecord(id=kind, kind=kind, folder="work", arg=loops.KEYS[0], citekey=loops.KEYS[0])
            place = "knowledge/literature/notes" if kind == "paper" else "work"
            return lambda text: saved(f"{place}/{name}", text) and quick_lacks(Inspection(project, loop))

        yield {
            **{name: (export(name), sample) for name, sample in EXPORTS.items()},
            "query": (
                lambda text: (as_words(parse(text)), library.search(text)),
                'title:(lichen* OR "growth rate") AND NOT author:Reed year:2001-2010 地衣 -moss',
            ),
            "identifiers": (
                _identifiers,
                "https://doi.org/10.1175/1520(1987)115<16:GA>2.0.CO;2. arXiv:2101.1",
            ),
            "names": (lambda text: same_authors(parse_authors(text), parse_authors(NAMES)), NAMES),
            "titles": (
                lambda text: [compare_titles(plain_text(to_unicode(text)), WORK.title)],
                "[RETRACTED] <i>Shade</i> &amp; CO<sub>2</sub> in $\\alpha$-lichens, Part II: a reply",
            ),
            "prose": (checking.check, PROSE),
            "quotes": (
                lambda text: locate(text, "a", [checking.GRANITE]),
                "rose by 12% … on [a] north-facing",
            ),
            "typed reference": (parse_reference, TYPED.partition("\n")[0]),
            "text paper": (lambda text: read_plain(text, "a.md", markdown=True), PAPER),
            "advisor's answer": (lambda text: read_statements(text, 1), f"1. **It grows.**\n   Ref: {TYPED}"),
            "Markdown manuscript": (
                manuscript("a.md"),
                f"---\ntitle: A\n---\n{PROSE}\n# References\n{TYPED}",
            ),
            "typed manuscript": (manuscript("a.txt"), PAPER),
            "LaTeX manuscript": (manuscript("a.tex"), LATEX),
            **{
                name: (artifact(kind, name), sample)
                for kind, files in loops.HONEST.items()
                for name, sample in files.items()
                if kind != "write" and name.endswith(".md")
            },
        }


def _export(path):
    works = [entry.work for entry in read_records(path).entries]
    for work in works:
        suggest_citekey(work), list(blocks(work))
    # What was read can be written, and read again whole.
    for suffix in ("bib", "ris", "csl", "csv") if works else ():
        copy = path.with_name(f"copy.{'json' if suffix == 'csl' else suffix}")
        copy.write_text(write_records(works, suffix), encoding="utf-8", newline="")
        assert len(read_records(copy).entries) == len(works), suffix
    return works


def _identifiers(text):
    doi, arxiv = parse_doi(text), parse_arxiv(text)
    assert doi is None or parse_doi(doi) == doi
    assert arxiv is None or parse_arxiv(arxiv) == arxiv
    return doi


def feed(parser, text):
    with suppress(LitloopError, NotAnExportError):
        parser(text)


def spoiled(sample, chance):
    """The sample with a few of its pieces dropped, moved, repeated or replaced."""
    pieces = re.findall(r"\w+|.", sample, re.DOTALL)
    for _ in range(chance.randint(1, 6)):
        start, other = chance.randrange(len(pieces) + 1), chance.randrange(len(pieces) + 1)
        end = start + chance.choice((0, 0, 1, 1, 2, 8, 1000 if chance.random() < 0.3 else 1))
        splinter = chance.choice(SPLINTERS)
        pieces[start:end] = chance.choice(
            ([], [splinter], [splinter], [splinter] * 3, pieces[other : other + 5])
        )
    return "".join(pieces)


def pumped(sample, chance):
    """A function from a length to the sample with one short piece repeated up to that length."""
    pieces = re.findall(r"\w+|.", sample, re.DOTALL)
    at = chance.randrange(len(pieces) + 1)
    own = "".join(pieces[at : at + chance.randint(1, 4)])
    unit = chance.choice((own or " ", "".join(chance.choices(SPLINTERS, k=chance.randint(1, 2)))))
    before, after = "".join(pieces[:at]), "".join(pieces[at:])
    return (before[-25:], unit), lambda length: before + unit * (length // len(unit)) + after
