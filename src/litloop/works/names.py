"""People's names: reading one, and reading a list of them."""

import re

from litloop.works.people import PARTICLES, SUFFIXES, same_person
from litloop.works.record import Author
from litloop.works.script import count_cjk

__all__ = ["is_cut_short", "parse_author", "parse_authors", "same_person"]

_ORGANISATION = re.compile(
    r"\b(?:academy|administration|agency|alliance|association|bureau|cent(?:er|re)s?|coalition|collaborat\w+"
    r"|college|commission|committee|consortium|corporation|council|department|federation|foundation|gmbh|group"
    r"|inc|initiative|institutes?|investigators|laboratory|ltd|ministry|nations|network|office"
    r"|organi[sz]ation|panel|programme|project|society|task force|team|trialists|university)\b"
    r"|委员会|学会|协会|研究[所院]|大学|[课专]\w组|[学作写]组|中心|公司",
    re.IGNORECASE,
)
_OTHERS = re.compile(
    r"(?:\b(?:et(?:\. ?| )al(?:ii)?|(?:and|&) others)\b\.?|[,;] ?others|等人?\.?|…|\.\.\.)", re.I
)
_NOTE = re.compile(r"\s*\((?:\d[\d-]*X?|eds?\.?|editors?)\)|[*†‡]+|(?<=[^\W\d]{2})\d{1,2}$", re.IGNORECASE)
_BRACED = re.compile(r"(\{(?:[^{}]|\{[^{}]*\})*\})")
_HYPHENS = str.maketrans("‐‑‒–−，；、", "-----,;;")
# `Li W.Wu X.`, as is left of an export that had one name a line.
_RUN_TOGETHER = re.compile(r"([a-z],? (?:[A-Z]\.[ -]?){0,3}[A-Z]\.)(?=[A-Z][a-z]+,? )")
_AND = r"(?:\s(?:and|AND|&)\s)"


def parse_author(text: str) -> Author:
    """Read `Family, Given`, `Given Family`, MEDLINE's `Family GN` or an organisation, braced or not."""
    text = " ".join(text.translate(_HYPHENS).split())
    if _BRACED.fullmatch(text):
        return Author(family=_unbraced(text), organisation=True)
    parts = [part for part in _split(_NOTE.sub("", text), ",") if part]
    if not parts:
        return Author(family=text)
    if _is_organisation(parts):
        return Author(family=_unbraced(text).rstrip(", "), organisation=True)
    suffixes = [part for part in parts[1:] if _is_suffix(part)]
    family, *rest = [parts[0], *(part for part in parts[1:] if not _is_suffix(part))]
    family, given = (family, " ".join(rest)) if rest else _family_and_given(_split(family, " "))
    return Author(family=_unbraced(family), given=_unbraced(" ".join([given, *suffixes])))


def parse_authors(text: str) -> tuple[Author, ...]:
    """Read a list joined by `and`, semicolons or commas. `is_cut_short` tells whether it said `et al.`"""
    text = " ".join(_OTHERS.sub(" ", text.translate(_HYPHENS).replace("\n", " ")).split())
    if text.endswith("."):
        text = _RUN_TOGETHER.sub(r"\1; ", text)
    if len(listed := _split(text, r"[;|]")) > 1:
        names = [name for part in listed for name in _split_at_and(re.sub(r"^(?:and|&) ", "", part))]
        names = [name for part in names for name in (_split_at_commas(part) if count_cjk(part) else [part])]
    else:
        parts = _split_at_and(text)
        # In BibTeX's form a comma never separates two people.
        bibtex = len(parts) > 2 or [part.count(",") for part in parts] == [1, 1]
        names = parts if bibtex else [name for part in parts for name in _split_at_commas(part)]
    return tuple(parse_author(name) for name in names if any(map(str.isalpha, name)))


def is_cut_short(text: str) -> bool:
    """Whether an author list says that it leaves people out."""
    return bool(_OTHERS.search(text.translate(_HYPHENS)))


def _split(text: str, separator: str) -> list[str]:
    """Split outside braces."""
    if "{" not in text:
        return [part.strip() for part in re.split(separator, text)]
    parts = [""]
    for index, stretch in enumerate(_BRACED.split(text)):
        first, *others = [stretch] if index % 2 else re.split(separator, stretch)
        parts[-1] += first
        parts += others
    return [part.strip() for part in parts]


def _split_at_and(text: str) -> list[str]:
    """Keeps "Centers for Disease Control and Prevention" whole."""
    parts = _split(text, _AND)
    if len(parts) == 2 and _ORGANISATION.search(text) and not any(map(_names_a_person, parts)):
        return parts if all(map(_ORGANISATION.search, parts)) or "{" in text else [text]
    return parts


def _names_a_person(text: str) -> bool:
    words = text.split()
    personal = "," in text or len(words) == 2 or any(map(_is_initials, words))
    return personal and not _ORGANISATION.search(text.split(",")[0])


def _split_at_commas(text: str) -> list[str]:
    """`Li, W., Wu, X.` and `Li W, Wu X` are two people each; `Li, Wei` is one."""
    parts = [part for part in _split(text, ",") if part]
    names: list[str] = []
    open_family = False
    for part in parts:
        if names and (_is_suffix(part) or (open_family and _may_follow(names[-1], part))):
            names[-1] += f", {part}"
            open_family = open_family and _is_suffix(part)
        else:
            names.append(part)
            open_family = True
    return names


def _may_follow(family: str, given: str) -> bool:
    """Whether `family, given` is one person."""
    family_words, given_words = _split(family.split(",")[0], " "), given.split()
    if count_cjk(family):
        return len(family) == 1 or len(given) == 1
    if _ORGANISATION.search(family) or _ORGANISATION.search(given):
        return False
    if all(_is_initials(word) or word.lower() in PARTICLES or _is_suffix(word) for word in given_words):
        return True
    if len(family_words) > 1 and any(map(_is_initials, family_words)):
        return False
    core = [word for word in family_words[:-1] if word.lower() not in PARTICLES]
    return not core or len(given_words) == 1 or _is_initials(given_words[-1])


def _is_organisation(parts: list[str]) -> bool:
    words = parts[0].split()
    # "Center, J." and "Center JR" are a person.
    personal = (len(words) == 1 and len(parts) > 1) or (len(words) == 2 and _is_initials(words[1]))
    return not personal and bool(_ORGANISATION.search(parts[0]))


def _family_and_given(words: list[str]) -> tuple[str, str]:
    if len(words) > 2 and _is_suffix(words[-1]):
        family, given = _family_and_given(words[:-1])
        return family, f"{given} {words[-1]}"
    if len(words) == 1 and (glued := re.fullmatch(r"((?:\w\.-?)+)(\w{2}.*)", words[0])):
        return glued[2], glued[1]
    if len(words) == 1 or all(map(count_cjk, words)):
        return "".join(words), ""
    if _is_initials(words[-1]) and not _is_dotted(words[0]):
        end = len(words) - 1
        while end > 1 and _is_initials(words[end - 1]):
            end -= 1
        return " ".join(words[:end]), " ".join(words[end:])
    if words[0].isupper() and not _is_initials(words[0]) and not words[-1].isupper():
        end = next(index for index, word in enumerate(words) if not word.isupper())
        return " ".join(words[:end]), " ".join(words[end:])
    if words[0] in PARTICLES:
        return " ".join(words), ""
    start = next((i for i, word in enumerate(words[1:], 1) if word.lower() in PARTICLES), len(words) - 1)
    return " ".join(words[start:]), " ".join(words[:start])


def _is_initials(word: str) -> bool:
    letters = re.sub(r"[.-]", "", word)
    if not (letters.isalpha() and letters[0].isupper()):
        return False
    if re.fullmatch(r"(?:\w\.-?|\w-)+\w?", word):
        return True
    return letters.isupper() and (
        len(letters) <= 3 or (len(letters) == 4 and not set(letters[1:3]) & set("AEIOU"))
    )


def _is_dotted(word: str) -> bool:
    return "." in word and _is_initials(word)


def _is_suffix(word: str) -> bool:
    # "JR" and "J.R." are initials.
    return word.rstrip(".").lower() in SUFFIXES and word not in ("JR", "SR")


def _unbraced(text: str) -> str:
    return text.replace("{", "").replace("}", "").strip()
