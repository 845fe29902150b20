"""How long adding PDFs takes, beside pypdfium2's bare text extraction, and whether they are read rightly."""

import csv
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import pypdfium2

from benchmarks.data import data
from litloop.errors import InputError
from litloop.library.papers import add_paper, read_paper
from litloop.library.search import LibrarySearch
from litloop.project.project import Project
from litloop.project.settings import load_settings
from litloop.works.titles import same_title

ROUNDS = 5
TARGET = 4


def extract(paths: list[Path]) -> None:
    for path in paths:
        with closing(pypdfium2.PdfDocument(path)) as document:
            for page in document:
                page.get_textpage().get_text_range()


def add(project: Project, paths: list[Path]) -> None:
    for path in paths:
        with suppress(InputError):
            add_paper(project, path)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def one_round(paths: list[Path]) -> tuple[float, float, float, float]:
    with tempfile.TemporaryDirectory() as folder, Project(folder, load_settings(embedder="none")) as project:
        return (
            seconds(lambda: extract(paths)),
            seconds(lambda: add(project, paths)),
            seconds(lambda: LibrarySearch(project).search("results")),
            seconds(lambda: add(project, paths)),
        )


def report_accuracy(folder: Path) -> None:
    read = titles = dois = wrong = 0
    with (folder / "INDEX.tsv").open(encoding="utf-8") as file:
        for truth in csv.DictReader(file, delimiter="\t"):
            try:
                work = read_paper(folder / truth["file"]).work
            except InputError as error:
                print(f"refused: {error}")
                continue
            right = work.doi == truth["doi"].split()[0].lower()
            read, titles = read + 1, titles + same_title(work.title, truth["title"])
            dois, wrong = dois + right, wrong + bool(work.doi and not right)
    print(f"{read} read: {titles} titles right, {dois} DOIs right, {wrong} DOIs wrong (target 0 wrong)")


def main() -> None:
    paths = sorted(data("pdfs").glob("*.pdf"))
    report_accuracy(data("pdfs"))
    bare, adding, indexing, again = map(min, zip(*(one_round(paths) for _ in range(ROUNDS)), strict=True))
    print(f"{len(paths)} PDFs, in process, best of {ROUNDS}")
    print(f"bare extraction     {bare:.2f} s")
    print(f"adding              {adding:.2f} s, {adding / bare:.1f} times that (target at most {TARGET})")
    print(f"adding and indexing {adding + indexing:.2f} s, {(adding + indexing) / bare:.1f} times")
    print(f"adding again        {again:.2f} s")


if __name__ == "__main__":
    main()
