"""Reports to export and to look at, written without a model."""

import asyncio
import csv
import io
from dataclasses import dataclass

from litloop.evidence.check import check_text
from litloop.evidence.corpus import LedgerCorpus
from litloop.evidence.judge import Verdict
from litloop.project.ledger.searches import Search, SourceOutcome
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.report.inline import quotation
from litloop.report.publishing import publish
from litloop.report.record import RunSummary
from litloop.works.record import Author, Work

MARKUP = (
    '<script>window.ran=1</script> <img src="x.png" onerror="window.ran=1"> <b>bold</b> '
    r"\input{canary} ^^5cinput{canary} 50% & #1 {_} $x$ ~ </w:t>"
)
QUOTED = "the tag <i>was</i> printed as \\relax in every sample"
ODD = Work(
    citekey="o'neil:2020/a_b",
    kind="article-journal",
    title=f"=1+1 {MARKUP}",
    authors=(Author(family="O'Neil <u>", given="Å."),),
    year=2020,
    venue=r"<em>Acta</em> \end{document}",
    doi="10.1175/1520-0493(1987)115<1606:garspp>2.0.co;2",
    abstract=f"@SUM(A1) says that {QUOTED}. {MARKUP}",
)
ODD_ANSWER = (
    f"## Answer\n\n=HYPERLINK(1) holds, as {quotation(QUOTED)} [@{{{ODD.citekey}}}].\n\n"
    f"{MARKUP}\n\n"
    "[A link](javascript:window.ran=1), ![a picture](canary.png), $\\input{canary}$ and $a^2 \\le b$.\n\n"
    "```{=latex}\n\\input{canary}\n```\n\n```\n\\end{verbatim}\\input{canary}\n```\n\n"
    "`<w:br/>`{=openxml} ~~struck~~ with α ≤ 0.05 and 5 µm.\n\n"
    "---\nheader-includes: \\input{canary}\n---\n"
)
CHINESE = Work(
    citekey="王2021",
    kind="article-journal",
    title="花岗岩上地衣的生长速率",
    authors=(Author(family="王", given="小明"),),
    year=2021,
    venue="生态学报",
    abstract="背阴样地的地衣直径在五年内增加了12%，向阳样地则没有明显变化。",
)
CHINESE_ANSWER = (
    "## 回答\n\n**很慢。**背阴样地的地衣直径五年增加了12%【@王2021】。"
    "据@王2021报道，“向阳样地则没有明显变化”。地衣还会发光[@无此文献]。\n"
)


@dataclass
class Agreeing:
    name: str = "agreeing"

    async def judge(self, cases):
        return [Verdict("supported") for _ in cases]


def write_report(root, question, answer, works, query="lichens"):
    """Returns the run's folder."""
    with Project(root) as project:
        project.ledger.works.store(works, Origin("import", "library.bib"))
        found = {"library": SourceOutcome(status="ok", total=len(works), fetched=len(works))}
        keys = [work.citekey for work in works]
        down = {"openalex": SourceOutcome(status="unreachable")}
        project.ledger.searches.log(Search(scope="r1", query=query, sources=found | down, citekeys=keys))
        findings = asyncio.run(check_text(answer, LedgerCorpus(project), judge=Agreeing(), by_model=True))
        run = RunSummary(id="r1", question=question, judge="agreeing", searches=project.ledger.searches.of())
        publish(project, project.layout.runs / "r1", run, answer, findings)
        return project.layout.runs / "r1"


def odd_report(root):
    return write_report(root, f"Is {MARKUP} text?", ODD_ANSWER, [ODD], query=f"+{MARKUP}")


def chinese_report(root):
    return write_report(root, "地衣在花岗岩上长得多快？", CHINESE_ANSWER, [CHINESE], query="地衣 生长")


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
