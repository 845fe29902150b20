"""Replies on disk, one file each. Deleting the folder loses nothing."""

import hashlib
import logging
import time
import zlib
from contextlib import suppress
from pathlib import Path

from litloop.project.files import write_atomically
from litloop.project.settings import cache_folder

log = logging.getLogger(__name__)

_VERSION = 1


class ReplyCache:
    """With `fresh`, it stores but returns nothing."""

    def __init__(self, hours: float, *, fresh: bool = False) -> None:
        self._folder = cache_folder() / f"replies-{_VERSION}"
        self._seconds = hours * 3600
        self._fresh = fresh
        self._swept = False

    def get(self, key: str) -> bytes | None:
        path = self._path(key)
        with suppress(OSError, zlib.error):
            if not self._fresh and self._is_current(path):
                return zlib.decompress(path.read_bytes())
        return None

    def put(self, key: str, body: bytes) -> None:
        if not self._seconds:
            return
        try:
            write_atomically(self._path(key), zlib.compress(body, 1), mode=0o600)
            self._sweep()
        except OSError as error:
            log.debug("Could not cache a reply: %s", error)

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(key.encode(errors="replace")).hexdigest()

    def _is_current(self, path: Path) -> bool:
        return time.time() - path.stat().st_mtime < self._seconds

    def _sweep(self) -> None:
        if not self._swept:
            self._swept = True
            for path in self._folder.iterdir():
                if not self._is_current(path):
                    path.unlink(missing_ok=True)
