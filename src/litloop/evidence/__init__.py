"""The check: citations, quotes and numbers against their sources."""
