"""Timestamps as every stored format writes them."""

from datetime import datetime


def now() -> datetime:
    """Local time with its offset, to the second."""
    return datetime.now().astimezone().replace(microsecond=0)
