"""What reading a paper gives."""

from dataclasses import dataclass

from litloop.works.record import Work
from litloop.works.text import Text


@dataclass(frozen=True)
class Paper:
    work: Work
    """Only what the file itself states. A file that states no title is named after the file."""
    text: Text
    references: str
    """The reference list with its line breaks, without its heading. It is no part of `text`."""
    references_page: int | None = None
    """The page of a PDF on which that list starts."""
