"""Reading from the ledger what has been found before, without asking any source."""

from litloop.library.hits import Hit, SearchResult
from litloop.library.passages import best_passages, split_passages
from litloop.project.ledger.searches import Search
from litloop.project.project import Project
from litloop.works.text import Passage


def passages_about(project: Project, citekey: str, query: str, count: int) -> list[Passage]:
    texts = project.ledger.texts.of(citekey)
    # A full text has its abstract in it, and gives the page.
    preferred = [text for text in texts if text.extent == "full_text"] or texts
    return best_passages(query, [p for text in preferred for p in split_passages(citekey, text)], count)


def recall(project: Project, search: Search) -> SearchResult:
    """A logged search, as it came back."""
    hits = [
        Hit(project.ledger.works.require(key), tuple(passages_about(project, key, search.query, 2)))
        for key in search.citekeys
    ]
    return SearchResult(search.query, hits, search.sources)
