"""LaTeX manuscripts, with natbib or biblatex, or a `thebibliography` of their own."""

import re
from contextlib import suppress
from os.path import normpath
from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.manuscripts.latex_prose import to_markdown
from litloop.evidence.manuscripts.latex_source import ARGUMENT, INSIDE, OPTION, Source
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Manuscript
from litloop.evidence.references.parsing import parse_reference
from litloop.evidence.references.reference import Reference
from litloop.project.files import read_text

_BIBLIOGRAPHY = re.compile(rf"\\(?:bibliography|addbibresource|addglobalbib){OPTION}?{ARGUMENT}")
_LIST = re.compile(r"\\begin\{thebibliography\}.*?(?:\\end\{thebibliography\}|\Z)", re.DOTALL)
_ITEM = re.compile(
    rf"\\bibitem\s*(?:\[(?:[^][{{}}]|\{{{INSIDE}\}})*+\])?\s*\{{([^{{}}]+)\}}(.*?)(?=\\bibitem\b|\\end\{{thebibliography|\Z)",
    re.DOTALL,
)
_LINK = re.compile(rf"\\(?:url|doi|href|path){ARGUMENT}")


def read_latex(path: Path, encoding: str | None) -> Manuscript:
    source = Source(path, encoding)
    manuscript = _read(path, source, encoding)
    stands_alone = (
        manuscript.references or manuscript.bibliographies or "\\documentclass" in source.whole.text
    )
    if not stands_alone and (main := _main_file(path, encoding)):
        whole = _read(*main, encoding)
        manuscript.bibliographies = whole.bibliographies or [main[0]]
        # The other chapters cite the rest.
        manuscript.listed = {"*"}
    return manuscript


def _main_file(chapter: Path, encoding: str | None) -> tuple[Path, Source] | None:
    """The document nearby that includes this file."""
    folders = [chapter.parent, *(Path(normpath(chapter.parent / up)) for up in ("..", "../.."))]
    for path in (path for folder in folders for path in sorted(folder.glob("*.tex"))):
        with suppress(InputError):
            if "\\documentclass" in read_text(path, encoding):
                source = Source(path, encoding)
                if any(map(chapter.samefile, {place.file for place in source.whole.places})):
                    return path, source
    return None


def _read(path: Path, source: Source, encoding: str | None) -> Manuscript:
    names = [name.strip() for names in _BIBLIOGRAPHY.findall(source.whole.text) for name in names.split(",")]
    files = [
        path.parent / (name if name.endswith(".bib") else f"{name}.bib")
        for name in dict.fromkeys(names)
        if name
    ]
    references = _items(source.whole)
    compiled = path.with_suffix(".bbl")
    if files and not references and not any(map(Path.exists, files)) and compiled.exists():
        # A submission to arXiv or a journal holds the compiled list and no .bib.
        references, files = _items(Source(compiled, encoding).whole), []
    unused = re.findall(rf"\\nocite{ARGUMENT}", source.whole.text)
    prose = to_markdown(source.body.sub(_LIST, ""))
    return Manuscript(
        prose if prose.text.strip() else None,
        references,
        files,
        listed={key.strip() for keys in unused for key in keys.split(",")},
        unread=source.unread,
    )


def _items(latex: Located) -> list[Reference]:
    references = []
    for item in _ITEM.finditer(latex.text):
        words = latex.between(*item.span(2)).sub(_LINK, "").sub(r"\\newblock", " ").sub(r"\\penalty\d+ ?", "")
        links = [link.replace("\\", "") for link in _LINK.findall(item[2])]
        typed = " ".join([*to_markdown(words).text.split(), *links])
        references.append(
            Reference(item[1].strip(), parse_reference(typed), latex.place(item.start()), typed)
        )
    return references
