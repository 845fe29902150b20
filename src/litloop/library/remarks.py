"""What a reader should know about a search of the library, beyond its hits."""

from collections.abc import Sequence

from litloop.library.hits import Hit
from litloop.library.index import Finder
from litloop.sources.query import And, Phrase, Query, leaves
from litloop.works.script import script_of

_SCRIPTS = {
    "LATIN": "a language in Latin letters, such as English",
    "CJK": "Chinese or Japanese",
    "HANGUL": "Korean",
    "CYRILLIC": "a language in Cyrillic letters",
    "ARABIC": "a language in Arabic letters",
}
_ABSENT_WORDS = 6


def notes_on(query: Query, hits: Sequence[Hit], finder: Finder) -> list[str]:
    notes = []
    if query.root and not any(hit.relevant for hit in hits):
        own = script_of(query.wanted)
        counts = {script: finder.count_in_script(script) for script in (own, *_SCRIPTS)}
        usual = max(counts, key=counts.__getitem__)
        if usual != own:
            notes.append(
                f"The query is in {_SCRIPTS.get(own, 'another script')}, but most of the library is in "
                f"{_SCRIPTS[usual]}. Search does not translate: ask again in the papers' language."
            )
        elif hits:
            notes.append("No work in the library matches this well; these share only a word or two with it.")
        elif isinstance(query.root, And):
            notes.append("Beside AND, OR or NOT every word is required. Try fewer words, or plain keywords.")
        elif any(isinstance(leaf, Phrase) for leaf in leaves(query.root)):
            notes.append("A phrase in quotation marks must stand as typed. Try its words as plain keywords.")
    # One missing word can turn a question into another, while the rest still matches well.
    if (hits or notes) and (absent := finder.absent_words()) and script_of(query.wanted) == "LATIN":
        notes.append(f"No work in the library has the words: {', '.join(absent[:_ABSENT_WORDS])}.")
    undated = sum(hit.work.year is None for hit in hits)
    if undated and (query.from_year or query.to_year):
        notes.append(f"A year limit keeps works whose year is not known: {undated} of these.")
    return notes
