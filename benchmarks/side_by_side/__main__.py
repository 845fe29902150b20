import argparse
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2

from benchmarks import side_by_side
from benchmarks.data import data
from benchmarks.large_library import made_up_works
from benchmarks.measuring import Cost
from benchmarks.retrieval import claims, ndcg
from benchmarks.side_by_side.rivals import Litloop, PaperQa
from litloop.library.meaning.model_files import find_model
from litloop.project.settings import Settings
from tests.support.pdfs import paper

QUERY = "venous thrombosis"


class Comparison:
    def __init__(self, environments: Path, scratch: Path) -> None:
        self.ours, self.theirs = Litloop(environments), PaperQa(environments)
        self.scratch = scratch

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def install(self) -> None:
        (our_count, our_size), (their_count, their_size) = self.ours.size(), self.theirs.size()
        row("packages", str(our_count), str(their_count))
        row("installed size", f"{our_size:.0f} MB", f"{their_size:.0f} MB")

    def start(self) -> None:
        costs = [best(lambda rival=rival: rival.run("--help"), 3) for rival in (self.ours, self.theirs)]
        compare("--help (target 10 times)", *costs)

    def pdfs(self) -> None:
        papers = self.folder()
        for path in data("pdfs").glob("*.pdf"):
            shutil.copy(path, papers)
        home = self._add_and_search(papers, rounds=2)
        for command in (["list"], ["status"], ["tool", "--list"], ["ask", QUERY]):
            row(" ".join(command[:2]), shown(best(lambda c=command: self.ours.within(home, *c), 3)), "")

    def tenfold(self) -> None:
        """Each PDF ten times, behind a title page of its own, so that none is known as a duplicate."""
        papers, originals = self.folder(), 10 * sorted(data("pdfs").glob("*.pdf"))
        for work, original in zip(made_up_works(len(originals)), originals, strict=True):
            cover = paper(work.title, work.abstract, doi=f"10.5555/{work.citekey}")
            with (
                closing(pypdfium2.PdfDocument(cover)) as copy,
                closing(pypdfium2.PdfDocument(original)) as pages,
            ):
                copy.import_pages(pages)
                copy.save(papers / f"{work.citekey}.pdf")
        self._add_and_search(papers, rounds=1)

    def retrieval(self) -> None:
        asked, library = claims(1), data("scifact/library.json")
        home, queries = self.folder(), self.folder() / "queries.txt"
        queries.write_text("\n".join(claim for claim, _ in asked), encoding="utf-8")
        self.ours.add(library, home)

        def score(rankings: Sequence[list[str]]) -> str:
            scores = (ndcg(ranking, cited) for ranking, (_, cited) in zip(rankings, asked, strict=True))
            return f"{statistics.fmean(scores):.3f}"

        theirs = score(self.theirs.ranks(library, queries, self.folder()))
        row(f"SciFact nDCG@10, {len(asked)} claims", score(self.ours.ranks(queries, home)), theirs)
        model = find_model(Settings.model_fields["embedder"].default, offline=False)
        row(
            "  with the embedding model",
            score(self.ours.ranks(queries, home, str(model.tokenizer.parent))),
            "",
        )

    def _add_and_search(self, papers: Path, rounds: int) -> Path:
        """`litloop add` leaves the index to the first search, so that search is counted in too."""
        ours, theirs = [], []
        for _ in range(rounds):
            home, their_home = self.folder(), self.folder()
            ours.append((self.ours.add(papers, home), self.ours.search(QUERY, home)))
            theirs.append(self.theirs.add(papers, their_home))
        added, indexed = min(ours)
        both = Cost(added.seconds + indexed.seconds, added.cpu + indexed.cpu, max(added[2], indexed[2]), "")
        compare(f"add {len(list(papers.iterdir()))} PDFs (target 5 times)", added, min(theirs))
        compare("  with our first search", both, min(theirs))
        searches = [(self.ours, home), (self.theirs, their_home)]
        later = [best(lambda r=rival, h=place: r.search(QUERY, h), rounds) for rival, place in searches]
        if not all(re.search(r"datta|\.pdf|key\d", cost.output) for cost in later):
            sys.exit(f"A search found nothing, so its time means nothing: {[cost.output for cost in later]}")
        compare("  a later search", *later)
        return home


def best(action: Callable[[], Cost], rounds: int) -> Cost:
    return min(action() for _ in range(rounds))


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"


def compare(title: str, ours: Cost, theirs: Cost) -> None:
    ratios = f"{theirs.seconds / ours.seconds:.1f} times faster; {theirs.cpu / ours.cpu:.1f} by CPU time"
    row(title, shown(ours), shown(theirs), ratios)


def row(title: str, ours: str, theirs: str, remark: str = "") -> None:
    print(f"{title:34}{ours:>18}{theirs:>20}   {remark}".rstrip(), flush=True)


def main() -> None:
    parts = ["install", "start", "pdfs", "tenfold", "retrieval"]
    parser = argparse.ArgumentParser(description=side_by_side.__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; default: all")
    parser.add_argument("--keep", type=Path, help="a folder for the two environments, to use them again")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison((arguments.keep or Path(scratch)).resolve(), Path(scratch))
        comparison.ours.install()
        comparison.theirs.install()
        row("", "litloop", "paper-qa")
        for part in arguments.parts or parts:
            getattr(comparison, part)()


if __name__ == "__main__":
    main()
