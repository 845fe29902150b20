"""Markdown as the check reads it: sentences and table rows, with their citations and exact places."""

from litloop.evidence.prose.statements import Statement, read_statements

__all__ = ["Statement", "read_statements"]
