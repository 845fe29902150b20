"""Choosing the reader for a file."""

from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.manuscripts.latex import read_latex
from litloop.evidence.manuscripts.manuscript import Manuscript
from litloop.evidence.manuscripts.markdown import read_markdown
from litloop.evidence.manuscripts.pdf import read_pdf
from litloop.evidence.manuscripts.word import read_word
from litloop.evidence.references.reference import Place, Reference
from litloop.library.formats import NotAnExportError, read_records
from litloop.project.files import read_text
from litloop.project.slugs import first_free
from litloop.works.citekeys import suggest_citekey

_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_PLAIN = (".txt", ".text", "")
_LATEX = (".tex", ".ltx", ".latex", ".bbl")
_WORD = (".docx", ".docm", ".dotx")
_SAVE_AS_WORD = (".doc", ".odt", ".rtf", ".pages", ".wps")
_MOST_TEXT_BYTES = 20_000_000


def read_manuscript(path: Path, encoding: str | None = None) -> Manuscript:
    """Markdown, LaTeX, Word, PDF, a bibliography or a pasted list. Raises `InputError` with the cause."""
    suffix = path.suffix.lower()
    _refuse_unreadable(path)
    if suffix == ".pdf":
        return read_pdf(path)
    if suffix in _WORD:
        return read_word(path)
    if suffix in _LATEX:
        return read_latex(path, encoding)
    if suffix not in _MARKDOWN:
        try:
            return _read_export(path, encoding)
        except NotAnExportError:
            if suffix not in _PLAIN:
                raise
    if path.stat().st_size > _MOST_TEXT_BYTES:
        raise InputError(f"{path} has more than 20 MB of text. Check it in parts.")
    text = read_text(path, encoding, fix="Save it as UTF-8, or name its encoding with --encoding.")
    return read_markdown(path, text)


def _refuse_unreadable(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} {'is a folder' if path.is_dir() else 'does not exist'}. Name a file.")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty. Save or export it again.")
    if path.suffix.lower() in _SAVE_AS_WORD:
        raise InputError(f"{path} is in a format that litloop cannot read. Save it as .docx or PDF.")


def _read_export(path: Path, encoding: str | None) -> Manuscript:
    reading = read_records(path, encoding=encoding)
    taken = {entry.work.citekey for entry in reading.entries}
    references = []
    for entry in reading.entries:
        key = entry.work.citekey or first_free(suggest_citekey(entry.work), taken.__contains__)
        taken.add(key)
        references.append(Reference(key, entry.work, Place(path, entry.line), files=entry.files))
    unread = [(Place(path, lost.line), f"Not checked: {lost.reason}.") for lost in reading.problems]
    return Manuscript(references=references, unread=unread)
