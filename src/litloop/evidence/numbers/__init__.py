"""Numbers in a sentence, held against the numbers in its sources."""

from litloop.evidence.numbers.agreement import Standing, stand
from litloop.evidence.numbers.quantities import Quantity, read_quantities

__all__ = ["Quantity", "Standing", "read_quantities", "stand"]
