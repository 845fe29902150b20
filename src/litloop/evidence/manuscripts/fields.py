"""The citations that Zotero, Mendeley and EndNote put into a Word document, each with its whole record."""

import base64
import json
from collections.abc import Iterator
from contextlib import suppress

from litloop.evidence.manuscripts.manuscript import citation
from litloop.evidence.references.reference import Place, Reference
from litloop.library.formats import Reading, csl, endnote_xml
from litloop.project.slugs import first_free
from litloop.works.citekeys import suggest_citekey
from litloop.works.record import Work
from litloop.works.titles import read_title

_MENDELEY = "MENDELEY_CITATION_v3_"


class Fields:
    """Collects the works that a document's fields cite, each at its first citation."""

    def __init__(self) -> None:
        self._references: dict[object, Reference] = {}

    @property
    def references(self) -> list[Reference]:
        return list(self._references.values())

    def citation(self, code: str, data: str, place: Place) -> str:
        """The field as a Pandoc citation, or nothing if it holds no record."""
        reading = Reading(place.file)
        # A damaged field still shows its text, which is then read as a typed citation.
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            if "EN.CITE" in code:
                endnote_xml.read(base64.b64decode(data).decode(errors="replace") if data else code, reading)
            for item in _csl_items(code):
                reading.take(0, *csl.read_item(item))
        keys = [self._key(entry.work, place) for entry in reading.entries]
        return citation(keys) if keys else ""

    def holds(self, typed: Reference) -> bool:
        """Whether an entry of the printed list is the rendering of a field's record."""
        words = read_title(typed.typed).key
        return any(_is_printed(reference.work, typed.work, words) for reference in self.references)

    def _key(self, work: Work, place: Place) -> str:
        identity = (work.title, work.authors, work.year, work.doi)
        if identity not in self._references:
            taken = {reference.key for reference in self.references}
            key = first_free(suggest_citekey(work), taken.__contains__)
            self._references[identity] = Reference(key, work.model_copy(update={"aliases": ()}), place)
        return self._references[identity].key


def _csl_items(code: str) -> Iterator[dict[str, object]]:
    if code.startswith(_MENDELEY):
        code = base64.b64decode(code.removeprefix(_MENDELEY)).decode()
    elif "CSL_CITATION" not in code:
        return
    cited, _ = json.JSONDecoder(strict=False).raw_decode(code, code.index("{"))
    yield from (item["itemData"] for item in cited["citationItems"])


def _is_printed(work: Work, printed: Work, words: str) -> bool:
    if printed.title:
        return bool(work.title) and read_title(work.title).key in words
    return (work.year, work.volume) == (printed.year, printed.volume)
