"""Whether two names, or two author lists, can be the same people."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from litloop.works.record import Author
from litloop.works.script import count_cjk, fold, script_of, word_set

PARTICLES = word_set(
    "al bin da dal das de del della den der di do dos du el ibn la le op ten ter van vom von zu zur"
)
SUFFIXES = word_set("jr sr jnr ii iii iv 2nd 3rd 4th")
_SHORT_FORMS = {
    short: full
    for full, shorts in {
        "alexander": "sasha sandy",
        "andrew": "andy drew",
        "anthony": "tony",
        "charles": "charlie chuck",
        "david": "dave",
        "edward": "ed ted eddie",
        "elizabeth": "beth betty liz",
        "james": "jim jimmy jamie",
        "joseph": "joe",
        "katherine": "kate katie kathy",
        "margaret": "maggie meg peggy",
        "michael": "mike",
        "nicholas": "nick",
        "richard": "dick rick",
        "robert": "bob bobby",
        "stephen": "steve steven",
        "susan": "sue",
        "thomas": "tom",
        "william": "bill billy",
    }.items()
    for short in shorts.split()
}
_WORD = re.compile(r"[^\W_]+")
_APOSTROPHE = re.compile("['’ʼ`´]")
_PINYIN = re.compile("(?:[zcs]h|[b-df-hj-np-tw-z])[aeiou]{1,3}(?:ng?)?")
_UMLAUT = re.compile("(?<=[aou])e")


class _Name(NamedTuple):
    family: tuple[str, ...]
    given: tuple[str, ...]
    whole: str
    """Family and given name run together, particles included."""


def same_person(a: Author, b: Author) -> bool:
    """Whether nothing in the two names says that they are different people."""
    if a == b or not comparable(a, b):
        return True
    x, y = _name(a.family, a.given), _name(b.family, b.given)
    if x.whole == y.whole:
        return True
    if a.organisation or b.organisation:
        return _same_organisation(a, b)
    if count_cjk(x.whole):
        return x.whole == "".join(y.given + y.family) or y.whole == "".join(x.given + x.family)
    return _agree(x, y) or _agree(_swapped(x), y) or _agree(x, _swapped(y))


def comparable(a: Author, b: Author) -> bool:
    """Names in two scripts, such as 张伟 and Wei Zhang, say nothing about each other."""
    return script_of(a.family) == script_of(b.family)


def strangers(claimed: Sequence[Author], known: Sequence[Author]) -> list[Author]:
    """Those in `claimed` who are not in `known`. Each known person answers for one name only."""
    left = list(known)
    missing = []
    for author in claimed:
        index = next((i for i, other in enumerate(left) if same_person(author, other)), None)
        if index is None:
            missing.append(author)
        else:
            del left[index]
    return missing


def same_authors(a: Sequence[Author], b: Sequence[Author]) -> bool:
    """Whether most of the shorter list is in the longer. An empty list contradicts nothing."""
    shorter, longer = sorted((_persons(a), _persons(b)), key=len)
    if shorter and shorter[0].organisation != longer[0].organisation:
        return True
    # The first few settle it, and a collaboration can have thousands.
    sample = shorter[:8]
    return 2 * len(strangers(sample, longer[:50])) < len(sample) or not sample


def share_names(a: Sequence[Author], b: Sequence[Author]) -> bool:
    """Laxer than `same_authors`, for lists that were split in the wrong places: half the words are shared."""
    words = (
        {word for author in side[:8] for word in _words(str(author)) if len(word) > 2} for side in (a, b)
    )
    fewer, more = sorted(words, key=len)
    return 2 * len(fewer & more) >= len(fewer) > 0


def family_key(author: Author) -> str:
    """The family name as spelling variants share it: `van der Berg` and `Berg` give `berg`."""
    return "".join(_name(author.family, "").family)


def _persons(authors: Sequence[Author]) -> Sequence[Author]:
    """Databases differ on whether they list the study group beside its members."""
    return [author for author in authors if not author.organisation] or authors


@lru_cache(maxsize=8192)
def _name(family: str, given: str) -> _Name:
    family_words = _words(family)
    given_words = [word for word in _words(given) if word not in SUFFIXES or given.isupper()]
    whole = "".join(family_words + given_words)
    core = [word for word in family_words if word not in PARTICLES and word not in SUFFIXES]
    first = (given.split() or [""])[0]
    # In a name all in capitals, WEI is a name and JA are initials.
    spelt_out = family.isupper() and len(first) > 2 and bool(set(first[1:]) & set("AEIOU"))
    if first.isupper() and first.isalpha() and len(first) <= 4 and not spelt_out:
        given_words[:1] = fold(first)
    given_words[1:] = [word for word in given_words[1:] if word not in PARTICLES]
    return _Name(tuple(core or family_words), tuple(given_words), whole)


def _words(text: str) -> list[str]:
    # Müller, Mueller and Muller are one name, but Xue is not Xu.
    words = _WORD.findall(fold(_APOSTROPHE.sub("", text)))
    return [_UMLAUT.sub("", word[:-1]) + word[-1] if len(word) > 4 else word for word in words]


def _swapped(name: _Name) -> _Name:
    """The name as it would be had the family name been written first."""
    if not name.given or len(name.given[0]) == 1:
        return name
    return _Name(name.given[:1], name.given[1:] + name.family, name.whole)


def _agree(x: _Name, y: _Name) -> bool:
    first, second = "".join(x.family), "".join(y.family)
    if first == second or _with_particle(first, second) or _with_particle(second, first):
        return _given_agree(x.given, y.given)
    # One half of a double name is often dropped, or taken for a given name.
    if x.family and y.family and (set(x.family) <= set(y.family) or set(y.family) <= set(x.family)):
        return _given_agree(_without(x.given, y.family), _without(y.given, x.family))
    return False


def _with_particle(long: str, short: str) -> bool:
    """`Vanderberg` for `van der Berg`."""
    prefix = long.removesuffix(short)
    return (
        len(short) > 3 and prefix != long and (prefix in PARTICLES or prefix in ("vander", "vanden", "dela"))
    )


def _without(given: tuple[str, ...], family: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in given if word not in family)


def _given_agree(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if not (a and b) or "".join(a) == "".join(b):
        return True
    if _same_given(a[0], b[0]):
        shorter, longer = sorted((a[1:], b[1:]), key=len)
        return all(any(_same_given(word, other) for other in longer) for word in shorter)
    # J. Robert goes by Robert.
    return any(len(x[0]) == 1 and len(y[0]) > 1 and y[0] in x[1:] for x, y in ((a, b), (b, a)))


def _same_given(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    if len(short) == 1:
        return short in (long[0], _SHORT_FORMS.get(long, long)[0])
    # Chris is Christopher, but Daniel is not Daniela, nor Wei Weiming.
    rest = long.removeprefix(short)
    syllables = _PINYIN.fullmatch(short) and _PINYIN.fullmatch(rest)
    clipped = rest != long and len(short) >= 3 and len(rest) >= 3 and not syllables
    return clipped or _SHORT_FORMS.get(a, a) == _SHORT_FORMS.get(b, b)


def _same_organisation(a: Author, b: Author) -> bool:
    short, long = sorted(
        ([w for w in _words(f"{x.given} {x.family}") if w != "the"] for x in (a, b)), key=len
    )
    acronym = "".join(word[0] for word in long if word not in ("of", "for", "and", "on"))
    return set(short) <= set(long) or (len(short) == 1 and len(short[0]) > 2 and acronym.startswith(short[0]))
