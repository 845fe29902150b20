"""The project's references.bib, which litloop and the user write together.

An entry is ours only while its checksum holds. Every other byte is the user's and is never changed.
"""

import re
from collections.abc import Iterable

from litloop.errors import InputError
from litloop.library.formats.bibtex_writer import is_untouched, write_entry
from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.works.record import Work

_OUR_SHAPE = re.compile(r"(@[a-z]+\{[^\s,]+,\r?\n(?:  .*\n)+\}\r?\n(?:\r?\n)?)")
_KEY = re.compile(
    r"(?:^|\n)\ufeff?[ \t]*@(?!(?:comment|string|preamble)\b)\w+[ \t]*[{(]\s*([^\s,]+)\s*,", re.I
)
# The file goes into git: abstracts are copyrighted, and counts change by the day.
_LEFT_OUT = {"abstract": "", "keywords": (), "cited_by_count": None, "open_urls": (), "notices": ()}


def enter(project: Project, citekeys: Iterable[str]) -> None:
    """Put the works into references.bib, or bring their entries up to date. Unknown keys are passed over."""
    works = {work.citekey: work for work in map(project.ledger.works.get, citekeys) if work}
    if works:
        _rewrite(project, works, {key for work in works.values() for key in (work.citekey, *work.aliases)})


def withdraw(project: Project, works: Iterable[Work]) -> list[str]:
    """Take our entries for these works out, and give the keys of the user's own, which stay."""
    gone = {key for work in works for key in (work.citekey, *work.aliases)}
    return sorted(gone & _rewrite(project, {}, gone)) if project.layout.bibliography.exists() else []


def keys(project: Project) -> set[str]:
    """The key of every entry in references.bib."""
    return set(_KEY.findall(_read(project)))


def _rewrite(project: Project, works: dict[str, Work], affected: set[str]) -> set[str]:
    """Replace our entries under the `affected` keys by those of `works`; give the keys left to the user."""
    with project.lock("bibliography"):
        before = _read(project)
        pieces = _OUR_SHAPE.split(before)
        places: dict[str, int] = {}
        for index in range(1, len(pieces), 2):
            key = pieces[index].partition(",")[0].partition("{")[2]
            if key in affected and is_untouched(pieces[index].rstrip() + "\n"):
                pieces[index] = ""
                places.setdefault(key, index)
        typed = affected.intersection(_KEY.findall("\n".join(pieces)))
        newline = "\r\n" if before.partition("\n")[0].endswith("\r") else "\n"
        new = []
        for key, work in works.items():
            if key not in typed:
                entry = _entry(work, typed).replace("\n", newline)
                if key in places:
                    pieces[places[key]] = entry
                else:
                    new.append(entry)
        kept = "".join(pieces)
        gap = newline if new and kept and not kept.endswith(2 * newline) else ""
        if (after := kept + gap + "".join(new)) != before:
            write_atomically(project.layout.bibliography, after.encode(errors="surrogateescape"))
    return typed


def _entry(work: Work, typed: set[str]) -> str:
    # Biber refuses an alias that is also another entry's key.
    aliases = tuple(alias for alias in work.aliases if alias not in typed)
    return write_entry(work.model_copy(update=_LEFT_OUT | {"aliases": aliases})) + "\n"


def _read(project: Project) -> str:
    """Decoded so that encoding it again gives the same bytes, whatever they are."""
    path = project.layout.bibliography
    content = path.read_bytes() if path.exists() else b""
    if b"\0" in content:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 and run the command again.")
    return content.decode(errors="surrogateescape")
