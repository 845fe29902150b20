"""Combining records of one work."""

from typing import Any

from litloop.works.comparison import same_abstract, terms
from litloop.works.people import same_authors
from litloop.works.record import Work
from litloop.works.script import fold
from litloop.works.venues import page_range

_COLLECTED = ("aliases", "keywords", "notices", "open_urls")


def fill(kept: Work, other: Work) -> Work:
    """`kept`, with its gaps filled from `other`. No retraction or notice is lost."""
    update: dict[str, Any] = {
        name: value for name, value in vars(other).items() if _has(value) and not _has(getattr(kept, name))
    }
    update["more_authors"] = (kept if kept.authors else other).more_authors
    update["retracted"] = kept.retracted or other.retracted
    update |= {name: tuple(dict.fromkeys(getattr(kept, name) + getattr(other, name))) for name in _COLLECTED}
    return kept.model_copy(update=update)


def merge(kept: Work, other: Work) -> Work:
    """As `fill`, and `other` also wins where it has a fuller form of the same value."""
    work = fill(kept, other)
    update: dict[str, Any] = {
        name: getattr(other, name)
        for name in ("title", "venue")
        if _better_written(getattr(other, name), getattr(work, name))
    }
    if _fuller_authors(other, work):
        update |= {"authors": other.authors, "more_authors": other.more_authors}
    if _better_abstract(other.abstract, work):
        update["abstract"] = other.abstract
    if (span := page_range(other.pages)) and span[1] and page_range(work.pages) == (span[0], None):
        update["pages"] = other.pages
    return work.model_copy(update=update)


def _has(value: object) -> bool:
    # A count of 0 is a value.
    return value is not None and value != "" and value != ()


def _better_written(new: str, old: str) -> bool:
    """Some databases write in capitals, and some cut a long value off with an ellipsis."""
    if old.endswith(("…", "...")):
        return len(new) > len(old) and fold(new).startswith(fold(old.rstrip(". …")))
    return old.isupper() and " " in old and not new.isupper() and fold(new) == fold(old)


def _fuller_authors(new: Work, old: Work) -> bool:
    longer = (len(new.authors), not new.more_authors) > (len(old.authors), not old.more_authors)
    return longer and same_authors(new.authors, old.authors)


def _better_abstract(new: str, work: Work) -> bool:
    """The longer of two copies. Length must not favour another paper's abstract, sent by mistake."""
    if len(new) <= len(work.abstract):
        return False
    if same_abstract(new, work.abstract):
        return True
    topic = terms(work.title)
    return len(topic & terms(new)) > len(topic & terms(work.abstract)) and 2 * len(work.abstract) < len(new)
