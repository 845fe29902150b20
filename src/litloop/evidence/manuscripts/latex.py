"""LaTeX manuscripts, with natbib or biblatex, or a `thebibliography` of their own."""

import re
from pathlib import Path

from litloop.evidence.manuscripts.latex_prose import to_markdown
from litloop.evidence.manuscripts.latex_source import ARGUMENT, INSIDE, OPTION, Source
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.manuscripts.manuscript import Manuscript
from litloop.evidence.references.parsing import parse_reference
from litloop.evidence.references.reference import Reference

_BIBLIOGRAPHY = re.compile(rf"\\(?:bibliography|addbibresource|addglobalbib){OPTION}?{ARGUMENT}")
_LIST = re.compile(r"\\begin\{thebibliography\}.*?(?:\\end\{thebibliography\}|\Z)", re.DOTALL)
_ITEM = re.compile(
    rf"\\bibitem\s*(?:\[(?:[^][{{}}]|\{{{INSIDE}\}})*+\])?\s*\{{([^{{}}]+)\}}(.*?)(?=\\bibitem\b|\\end\{{thebibliography|\Z)",
    re.DOTALL,
)
_LINK = re.compile(rf"\\(?:url|doi|href|path){ARGUMENT}")


def read_latex(path: Path, encoding: str | None) -> Manuscript:
    source = Source(path, encoding)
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
        words = latex.between(*item.span(2)).sub(_LINK, "").sub(r"\\newblock", " ")
        links = [link.replace("\\", "") for link in _LINK.findall(item[2])]
        typed = " ".join([*to_markdown(words).text.split(), *links])
        references.append(
            Reference(item[1].strip(), parse_reference(typed), latex.place(item.start()), typed)
        )
    return references
