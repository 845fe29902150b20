"""Citations in Markdown: finding them and writing them."""

from litloop.evidence.prose import read_statements
from litloop.evidence.prose.pandoc import cite

__all__ = ["cite", "cited_keys"]


def cited_keys(markdown: str) -> list[str]:
    """The keys as written, in order of first citation."""
    return list(dict.fromkeys(key for statement in read_statements(markdown) for key in statement.citekeys))
