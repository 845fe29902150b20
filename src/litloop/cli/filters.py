"""The options that choose works of the library, for `list` and `export`."""

from dataclasses import dataclass

from cyclopts import Parameter

from litloop.errors import InputError
from litloop.library.listing import Filter


@Parameter(name="*", group="Library filters")
@dataclass(frozen=True)
class Filters:
    text: str = ""
    """Words that must all stand in the key, DOI, title, authors, abstract or keywords."""
    author: str = ""
    """Part of the name of an author or editor."""
    venue: str = ""
    """Part of the name of the journal, book or conference."""
    year: int | None = None
    """Only this year."""
    from_year: int | None = None
    """The earliest year."""
    to_year: int | None = None
    """The latest year."""
    full_text: bool = False
    """Only works whose full text is stored."""
    no_full_text: bool = False
    """Only works without one."""
    retracted: bool = False
    """Only works that are known to be retracted."""
    all: bool = False
    """Include works that a search found and that were never added."""

    def wanted(self) -> Filter:
        if (self.full_text and self.no_full_text) or (self.year and (self.from_year or self.to_year)):
            raise InputError("Give --full-text or --no-full-text, and --year or a range of years, not both.")
        has_text = self.full_text if self.full_text or self.no_full_text else None
        years = (self.year or self.from_year, self.year or self.to_year)
        return Filter(self.text, self.author, self.venue, *years, self.retracted, has_text)
