"""Keeping the index on disk in step with the ledger."""

import json
import logging
import re
import shutil
from collections.abc import Callable
from typing import TypeVar

from tantivy import Document, Index, IndexWriter, Searcher

from litloop.errors import InputError
from litloop.library.index.schema import BOOKMARK, SCHEMA, TOKENIZER, VERSION, entries, of_works, tagged
from litloop.library.passages import split_passages
from litloop.library.terms import analyzer
from litloop.project.ledger.changes import Moment
from litloop.project.project import Project

log = logging.getLogger(__name__)
Result = TypeVar("Result")

_WRITER_BYTES = 50_000_000
_MANY_CHANGES = 30_000
# tantivy gives the cause only in words. With these, the index that there is may well be sound.
_DISK_REFUSES = re.compile("No space left|quota exceeded|Read-only file system|Permission denied")


class IndexStore:
    """The index holds a bookmark into the ledger's changes.

    The bookmark is committed together with the entries, so a kill leaves the old state or the new.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._folder = project.layout.cache / f"index-{VERSION}"
        self._open: tuple[Moment, Searcher] | None = None

    def read(self, reader: Callable[[Searcher], Result]) -> Result:
        """Call `reader` on an index that is up to date, rebuilding one that turns out to be damaged."""
        try:
            return reader(self._current())
        except BaseException as error:
            if not _is_failure(error):
                raise
            if _DISK_REFUSES.search(str(error)):
                raise self._unbuildable(error) from error
            log.info("The search index is damaged, and is being built again.")
        try:
            return reader(self._current(afresh=True))
        except (OSError, ValueError) as error:
            raise self._unbuildable(error) from error

    def _unbuildable(self, error: BaseException) -> InputError:
        return InputError(
            f"Cannot build the search index in {self._folder}: {error}. "
            "Check the folder's permissions and the disk's free space."
        )

    def _current(self, *, afresh: bool = False) -> Searcher:
        changes = self._project.ledger.changes
        if afresh or self._open is None or self._open[0] != changes.latest():
            self._open = None
            with self._project.lock("index"):
                if afresh:
                    shutil.rmtree(self._folder, ignore_errors=True)
                # Taken first: a change that arrives while we read is then applied again next time.
                moment = changes.latest()
                self._open = moment, self._caught_up(moment)
        return self._open[1]

    def _caught_up(self, moment: Moment) -> Searcher:
        self._folder.mkdir(parents=True, exist_ok=True)
        index = Index(SCHEMA, str(self._folder))
        index.config_reader("manual")
        index.register_tokenizer(TOKENIZER, analyzer())
        bookmark = _bookmark(index.searcher())
        if bookmark != moment:
            if moment.id - bookmark.id > _MANY_CHANGES:
                log.info("Indexing the new records for search.")
            writer = index.writer(_WRITER_BYTES, num_threads=1)
            try:
                self._write(writer, self._project.ledger.changes.since(bookmark), moment)
                writer.commit()
            finally:
                # This also gives up tantivy's own lock.
                writer.wait_merging_threads()
            index.reload()
        return index.searcher()

    def _write(self, writer: IndexWriter, changed: list[int] | None, moment: Moment) -> None:
        ledger = self._project.ledger
        if changed is None:
            writer.delete_all_documents()
        else:
            writer.delete_documents_by_query(of_works(changed))
            writer.delete_documents_by_query(tagged(BOOKMARK))
        for work_id, work, has_text in ledger.changes.searchable(changed):
            texts = ledger.texts.full_texts(work_id) if has_text else []
            passages = [passage for text in texts for passage in split_passages(work.citekey, text)]
            for entry in entries(work_id, work, passages):
                writer.add_document(entry)
        bookmark = Document(tag=BOOKMARK)
        bookmark.add_bytes("stored", json.dumps(moment).encode())
        writer.add_document(bookmark)


def _bookmark(searcher: Searcher) -> Moment:
    hits = searcher.search(tagged(BOOKMARK), 1).hits
    return Moment(*json.loads(searcher.doc(hits[0][1])["stored"][0])) if hits else Moment()


def _is_failure(error: BaseException) -> bool:
    # A panic inside tantivy arrives as a BaseException whose class cannot be imported.
    return isinstance(error, OSError | ValueError) or type(error).__name__ == "PanicException"
