"""Combining records of one work."""

from litloop.works.record import Work


def merge(kept: Work, other: Work) -> Work:
    """`kept`, with its gaps filled from `other`."""
    gaps = {name: value for name, value in other if value and not getattr(kept, name)}
    return kept.model_copy(update=gaps)
