"""From text to the terms that are indexed and searched for."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from litloop.works.script import CJK, fold

_UNSPACED = f"{CJK}\uac00-\ud7af"
_RUN = re.compile(f"[{_UNSPACED}]+(?:\\s+[{_UNSPACED}]+)*")
_IDEOGRAPH = re.compile(f"[{_UNSPACED}]")
_BEFORE_NUMBER = re.compile(r"[0-9](?<=[^\W\d].)")
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "ω": "omega"}
_GREEK_LETTER = re.compile(f"[{''.join(_GREEK)}]")

_FUNCTION_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being between both but by can
    could did do does during each for from had has have having he her his how i if in into is it its may
    me might more most much my no nor not of on or other our s shall she should so some such than that
    the their them then there these they this those through to upon us very was we were what when where
    whether which while who whom whose why will with within would you your
    的 了 和 与 及 或 是 在 有 对 中 为 吗 呢 吧 这 那 其 之 等 也 都 被 把 从 会 能 请
    の は が を に で と も か""".split()  # noqa: SIM905
)
_ASKING = re.compile(
    "为什么|是什么|有什么|什么|有哪些|哪些|哪个|如何|怎么样|怎么|怎样|是否|有何|多少|请问|关于"
)


@cache
def analyzer() -> TextAnalyzer:
    """What tantivy does to text that has been through `prepare`."""
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(60))
    return builder.filter(Filter.stemmer("english")).build()


def prepare(text: str) -> str:
    """Folded, and with scripts that have no spaces cut into single characters and overlapping pairs.

    A number is parted from the letters before it, so that `IL6`, `IL-6` and `IL 6` are the same.
    """
    text = _BEFORE_NUMBER.sub(r" \g<0>", fold(text))
    if text.isascii():
        return text
    text = _GREEK_LETTER.sub(lambda letter: _GREEK[letter[0]], text.encode(errors="replace").decode())
    return _RUN.sub(_characters_and_pairs, text)


def _characters_and_pairs(found: re.Match[str]) -> str:
    run = "".join(found[0].split())
    pieces = (f"{run[index]} {run[index : index + 2]}" for index in range(len(run) - 1))
    return f" {' '.join(pieces)} {run[-1]} "


def terms(text: str) -> list[str]:
    return analyzer().analyze(prepare(text))


@lru_cache(maxsize=64)
def keywords(query: str) -> tuple[str, ...]:
    """The distinct terms of a query that say what it is about; all of them if none does."""
    words = re.findall(r"[^\W_]+", prepare(_ASKING.sub("，", query)))
    # In capitals a function word is an abbreviation: WHO, ALL, NO.
    abbreviations = (
        set() if query.isupper() else {word.lower() for word in re.findall(r"\b[A-Z]{2,}\b", query)}
    )
    telling = [word for word in words if word not in _FUNCTION_WORDS or word in abbreviations]
    return tuple(dict.fromkeys(analyzer().analyze(" ".join(telling)) or terms(query)))


def neighbours(query: str) -> list[list[str]]:
    """Keywords that stand side by side in the query. Pairs of characters are terms already."""
    telling = {term for term in keywords(query) if not is_ideographic(term)}
    return [list(pair) for pair in dict.fromkeys(pairwise(terms(query))) if telling.issuperset(pair)]


def is_ideographic(term: str) -> bool:
    return bool(_IDEOGRAPH.match(term))
