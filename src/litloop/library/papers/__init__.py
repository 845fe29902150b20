"""Papers as files: PDF, plain text and Markdown."""

from litloop.library.papers.paper import Paper
from litloop.library.papers.reading import PAPER_SUFFIXES, read_paper, read_pdf
from litloop.library.papers.shelving import add_paper

__all__ = ["PAPER_SUFFIXES", "Paper", "add_paper", "read_paper", "read_pdf"]
