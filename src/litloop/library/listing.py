"""Choosing works of the library by what their records say."""

from dataclasses import dataclass

from litloop.errors import InputError
from litloop.project.project import Project
from litloop.works.record import Work
from litloop.works.script import fold


@dataclass(frozen=True)
class Filter:
    """Conditions that must all hold. Case and accents do not count."""

    text: str = ""
    author: str = ""
    venue: str = ""
    from_year: int | None = None
    to_year: int | None = None
    retracted: bool = False
    full_text: bool | None = None

    def admits(self, work: Work) -> bool:
        if (self.from_year or self.to_year) and not (
            work.year and (self.from_year or work.year) <= work.year <= (self.to_year or work.year)
        ):
            return False
        if self.author and not any(_holds(str(name), self.author) for name in work.authors + work.editors):
            return False
        if self.text and not _holds(_searchable(work), self.text):
            return False
        return _holds(work.venue, self.venue) and (work.retracted or not self.retracted)


def list_works(project: Project, wanted: Filter, *, found_too: bool = False) -> list[Work]:
    """In the order in which they arrived. `found_too` includes works that only a search returned."""
    if wanted.from_year and wanted.to_year and wanted.from_year > wanted.to_year:
        raise InputError(
            f"The years {wanted.from_year} to {wanted.to_year} are in the wrong order. Swap them."
        )
    ledger = project.ledger
    works = filter(wanted.admits, ledger.works.all() if found_too else ledger.works.library())
    if wanted.full_text is None:
        return list(works)
    return [work for work in works if ledger.texts.has_full_text(work.citekey) == wanted.full_text]


def _searchable(work: Work) -> str:
    names = map(str, work.authors)
    return " ".join(
        (work.citekey, *work.aliases, work.doi or "", work.title, *names, work.abstract, *work.keywords)
    )


def _holds(text: str, words: str) -> bool:
    return not words or all(map(fold(text).__contains__, fold(words).replace(",", " ").split()))
