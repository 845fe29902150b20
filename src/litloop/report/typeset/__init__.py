"""Word, LaTeX and PDF, through pandoc. Users' text enters its syntax tree as text and as nothing else."""

from litloop.report.typeset.writing import typeset

__all__ = ["typeset"]
