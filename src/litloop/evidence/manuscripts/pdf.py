"""Manuscripts that come as a PDF."""

from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.manuscripts.lists import read_list
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Manuscript, as_prose
from litloop.evidence.manuscripts.typed import read_typed, tie
from litloop.evidence.references.reference import Place
from litloop.library.papers import read_paper


def read_pdf(path: Path) -> Manuscript:
    paper = read_paper(path)
    pages = (
        # A sentence may run on to the next page.
        Located.at(Place(path, number, "page"), page.strip() + "\n")
        for number, page in enumerate(paper.text.pages, 1)
    )
    body = as_prose(Located.joined(pages))
    if references := read_list(Located.at(Place(path), paper.references)):
        return tie(body, references, from_pdf=True)
    manuscript = read_typed(body)
    if not manuscript.references:
        raise InputError(
            f"No reference list was found in {path}. Paste the list into a text file and check that."
        )
    return manuscript
