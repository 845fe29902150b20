"""How close texts are in meaning, by a small local model. Search works without it."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from litloop.errors import UnavailableError
from litloop.project.project import Project

if TYPE_CHECKING:
    from litloop.library.meaning.embedder import Embedder

log = logging.getLogger(__name__)


class Meaning:
    """Loads the model when it is first needed, and says once if it cannot be had."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def closeness(self, query: str, texts: Sequence[str]) -> list[float | None]:
        """About 0 for an unrelated text and 1 for the same; None where the model cannot tell."""
        if not (texts and query and self._embedder and self._embedder.reads(query)):
            return [None] * len(texts)
        readable = [text for text in texts if self._embedder.reads(text)]
        found = dict(zip(readable, self._embedder.closeness(query, readable), strict=True))
        return [found.get(text) for text in texts]

    @cached_property
    def _embedder(self) -> "Embedder | None":
        settings = self._project.settings
        if settings.embedder.lower() == "none":
            return None
        from litloop.library.meaning.model_files import find_model

        try:
            files = find_model(settings.embedder, offline=settings.offline)
            from litloop.library.meaning.embedder import Embedder

            return Embedder(files, self._project.layout.cache)
        except UnavailableError as error:
            log.warning("Ranking by keywords only: the embedding model %s %s", settings.embedder, error)
            return None
