"""Finding a quotation in a work's own words."""

from litloop.evidence.quotes.absence import why_absent
from litloop.evidence.quotes.locating import Located, find, locate
from litloop.evidence.quotes.nearby import nearest, surroundings

__all__ = ["Located", "find", "locate", "nearest", "surroundings", "why_absent"]
