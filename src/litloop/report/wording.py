"""The words that code puts into a report, in the language of the question. `chinese.json` translates them."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from litloop.works.script import count_cjk, mostly_cjk

_ONE_OF_SEVERAL = re.compile(r"(?<![\d,.])(1 (?:cited sentence|fault|warning|request))s\b")


@cache
def _chinese() -> dict[str, str]:
    return dict(json.loads(files(__package__).joinpath("chinese.json").read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Wording:
    """Call it with the English phrase."""

    chinese: bool

    @classmethod
    def for_question(cls, question: str) -> "Wording":
        return cls(mostly_cjk(question) or count_cjk(question) >= 6)

    def __call__(self, phrase: str, /, **values: object) -> str:
        if self.chinese:
            return _chinese().get(phrase, phrase).format(**values)
        return _ONE_OF_SEVERAL.sub(r"\1", phrase.format(**values))


LANGUAGES = (Wording(chinese=False), Wording(chinese=True))
