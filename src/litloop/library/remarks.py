"""What a reader should know about a search of the library, beyond its hits."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from litloop.library.hits import Hit
from litloop.sources.query import Phrase, Query, leaves
from litloop.works.script import mostly_cjk

_SCRIPTS = {
    "LATIN": "a language in Latin letters, such as English",
    "CJK": "Chinese or Japanese",
    "HANGUL": "Korean",
    "CYRILLIC": "a language in Cyrillic letters",
    "ARABIC": "a language in Arabic letters",
}


def script_of(text: str) -> str:
    """The writing system of most of the text, by the first word of its letters' Unicode names."""
    if text.isascii():
        return "LATIN"
    if mostly_cjk(text):
        return "CJK"
    letters = Counter(filter(str.isalpha, text))
    scripts: Counter[str] = Counter()
    for letter, count in letters.items():
        scripts[unicodedata.name(letter, "").partition(" ")[0]] += count
    return scripts.most_common(1)[0][0] if scripts else "LATIN"


def notes_on(query: Query, hits: Sequence[Hit], count_in_script: Callable[[str], int]) -> list[str]:
    notes = []
    if query.root and not any(hit.relevant for hit in hits):
        own = script_of(query.wanted)
        counts = {script: count_in_script(script) for script in (own, *_SCRIPTS)}
        usual = max(counts, key=counts.__getitem__)
        if usual != own:
            notes.append(
                f"The query is in {_SCRIPTS.get(own, 'another script')}, but most of the library is in "
                f"{_SCRIPTS[usual]}. Search does not translate: ask again in the papers' language."
            )
        elif not hits and any(isinstance(leaf, Phrase) for leaf in leaves(query.root)):
            notes.append("Words in quotation marks must stand together, as typed. Try without the marks.")
    undated = sum(hit.work.year is None for hit in hits)
    if undated and (query.from_year or query.to_year):
        notes.append(f"A year limit keeps works whose year is not known: {undated} of these.")
    return notes
