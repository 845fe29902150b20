"""Telling a preprint from a published work."""

import re

from litloop.works.record import Work

# bioRxiv shares its prefix with Cold Spring Harbor's journals, whose suffixes start with a letter.
_PREPRINT_DOI = re.compile(
    r"10\.(?:48550/|1101/\d|64898/|21203/|20944/|26434/|36227/|22541/|2139/ssrn|312(?:19|23|34|35)/|3386/w)"
)
_PREPRINT_SERVER = re.compile(r"[a-z]r[xχ]iv\b|\bpreprints?\b|^corr$|\bssrn\b|research square", re.IGNORECASE)


def is_preprint(work: Work) -> bool | None:
    """None when the record does not say."""
    if work.doi and _PREPRINT_DOI.match(work.doi):
        return True
    if work.venue:
        # Exports call anything `article`, so a journal's name outweighs the kind.
        return bool(_PREPRINT_SERVER.search(work.venue)) or (
            work.kind == "article" and bool(work.published_doi)
        )
    if work.published_doi and work.published_doi != work.doi:
        return True
    if work.doi:
        return False if work.kind not in ("", "article") else None
    return True if work.kind == "article" or (work.arxiv and work.year) else None
