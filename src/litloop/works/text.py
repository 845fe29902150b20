"""What a work says: its stored texts, and passages of them."""

import hashlib
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

Extent = Literal["full_text", "abstract"]


class Text(BaseModel):
    """A work's own words, without its reference list. Only these can be evidence."""

    model_config = ConfigDict(frozen=True)

    pages: tuple[str, ...]
    paged: bool = False
    """Whether `pages[0]` is page 1 of a PDF. Otherwise there are no page numbers to give."""
    extent: Extent = "full_text"
    origin: str = ""
    """The file or URL that it was read from."""
    references: str = ""
    """Its reference list, which tells what the work cites and is never evidence."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("\f".join(self.pages).encode()).hexdigest()

    def page_number(self, index: int) -> int | None:
        return index + 1 if self.paged else None


class Passage(BaseModel):
    """A verbatim stretch of one text."""

    model_config = ConfigDict(frozen=True)

    citekey: str
    text: str
    page: int | None = None
    extent: Extent = "full_text"
