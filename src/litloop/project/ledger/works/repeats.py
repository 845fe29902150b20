"""Rows that stand in an export more than once. They are stored once, but a flow of records counts each."""

from litloop.project.ledger.documents import Document


class Repeats(Document):
    """Under the file's name."""

    stored_as = "repeats"

    copies: dict[int, int] = {}
    """By a record's fingerprint."""
