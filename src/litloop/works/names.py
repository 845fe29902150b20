"""People's names: reading them, and telling whether two are the same person."""

import re

from litloop.works.record import Author
from litloop.works.script import count_cjk, fold


def parse_author(text: str) -> Author:
    """Read `Family, Given`, `Given Family` or MEDLINE's `Family GN`."""
    text = " ".join(text.split())
    if "," in text:
        family, given = text.split(",", 1)
        return Author(family=family.strip(), given=given.strip())
    words = text.split()
    if len(words) < 2 or count_cjk(text):
        return Author(family=text)
    if re.fullmatch(r"(?:[A-Z]\.?){1,3}", words[-1]):
        return Author(family=" ".join(words[:-1]), given=words[-1])
    start = next((i for i, word in enumerate(words[1:], 1) if word.islower()), len(words) - 1)
    return Author(family=" ".join(words[start:]), given=" ".join(words[:start]))


def same_person(a: Author, b: Author) -> bool:
    """Whether nothing in the two names says that they are different people."""
    if re.sub(r"\W", "", fold(a.family)) != re.sub(r"\W", "", fold(b.family)):
        return False
    return not (a.given and b.given) or fold(a.given)[0] == fold(b.given)[0]
