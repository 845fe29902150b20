"""litloop: a research agent whose citations, quotes and numbers are checked by code."""

__version__ = "0.1.0"
