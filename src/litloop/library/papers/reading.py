"""From a file to a paper."""

from pathlib import Path

from litloop.errors import InputError
from litloop.library.papers.paper import Paper
from litloop.project.files import read_text

_MEGABYTE = 1_000_000
_MAX_MEGABYTES = {".pdf": 300, ".txt": 20, ".md": 20, ".markdown": 20}
PAPER_SUFFIXES = frozenset(_MAX_MEGABYTES)


def read_paper(path: Path, *, encoding: str | None = None) -> Paper:
    """Read a PDF, text or Markdown file, or raise InputError with the cause."""
    check_readable(path)
    origin, suffix = origin_of(path), path.suffix.lower()
    if suffix == ".pdf":
        return read_pdf(path.read_bytes(), origin)
    from litloop.library.papers.plain import read_plain

    content = read_text(path, encoding, fix="Save it as UTF-8, or name its encoding with --encoding.")
    return read_plain(content, origin, markdown=suffix != ".txt")


def read_pdf(data: bytes, origin: str) -> Paper:
    """Read a PDF that came from `origin`, a path or a URL, or raise InputError with the cause."""
    from litloop.library.papers.pdf import assemble

    return assemble(data, origin)


def origin_of(path: Path) -> str:
    """The file's full name as the ledger can store it, even if its bytes are in no encoding."""
    return str(path.resolve()).encode(errors="backslashreplace").decode()


def check_readable(path: Path) -> None:
    """Refuse what can be refused without reading the file."""
    limit = _MAX_MEGABYTES.get(path.suffix.lower())
    if limit is None:
        raise InputError(f"{path} is not a PDF, text or Markdown file. Convert it to one of those.")
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError(f"{path} is not a file. Check the path.")
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if size > limit * _MEGABYTE:
        raise InputError(
            f"{path} has {size // _MEGABYTE} MB, and the limit is {limit} MB. Split it into parts."
        )
