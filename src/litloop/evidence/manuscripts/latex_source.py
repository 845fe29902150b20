"""A LaTeX document as TeX would see it: included files in place, comments gone, own macros expanded."""

import re
from pathlib import Path

from litloop.errors import InputError
from litloop.evidence.manuscripts.located import Located
from litloop.evidence.references.reference import Place
from litloop.project.files import read_text


def _nested(depth: int) -> str:
    inner = rf"|\{{{_nested(depth - 1)}\}}" if depth else ""
    return rf"(?:[^{{}}\\]|\\[\s\S]{inner})*+"


INSIDE = _nested(5)
"""What stands between a pair of braces."""
ARGUMENT = rf"\s*\{{({INSIDE})\}}"
OPTION = r"(?:\s*\[[^][]*\])"

# One pass, because a percent sign in verbatim text is no comment and a commented `\begin` opens nothing.
_UNSEEN = re.compile(
    r"(?P<kept>\\(?:url|href)\{[^{}\n]*\}|\\[%\\])"
    r"|(?P<verb>\\verb\*?([^\w\s]).*?\3)"
    r"|\\begin\{(comment|[vV]erbatim\*?|lstlisting|minted|filecontents\*?)\}(?s:.*?)(?:\\end\{\4\}|\Z)"
    r"|\\iffalse\b(?:(?!\\iffalse|\\begin\{document)(?s:.))*?\\(?:fi|else)\b"
    r"|%.*(?:\n[ \t]*(?=\S))?"
)
_INCLUDE = re.compile(
    r"\\(?:input|include|subfile)\s*\{(?P<name>[^{}#]+)\}|\\input[ \t]+(?P<bare>[\w./-]+)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<file>[^{}]+)\}"
)
_DOCUMENT = re.compile(r"\\begin\{document\}(.*?)(?:\\end\{document\}|\Z)", re.DOTALL)
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?new|provide|DeclareRobust)[cC]ommand\*?\s*\{{?\\(?P<name>[A-Za-z@]+)\}}?"
    rf"\s*(?:\[(?P<count>\d)\])?(?P<default>{OPTION})?\s*\{{(?P<body>{INSIDE})\}}"
    rf"|\\def\\(?P<plain>[A-Za-z@]+)(?P<marks>(?:#\d)*)\s*\{{(?P<text>{INSIDE})\}}"
)
_READ_LATER = ("url", "doi", "href", "path")
_MOST_CHARACTERS = 20_000_000
_MACRO_DEPTH = 3


class Source:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self._folder = path.parent
        self._encoding = encoding
        self._length = 0
        self.unread: list[tuple[Place, str]] = []
        self.whole = _expanded(self._read(path, ()))

    @property
    def body(self) -> Located:
        document = _DOCUMENT.search(self.whole.text)
        return self.whole.between(*document.span(1)) if document else self.whole

    def _read(self, path: Path, ancestors: tuple[Path, ...]) -> Located:
        raw = read_text(path, self._encoding, fix="Save it as UTF-8, or name its encoding with --encoding.")
        self._count(len(raw) + 1000)
        text = _seen(path, raw)
        if ancestors and (document := _DOCUMENT.search(text.text)):
            text = text.between(*document.span(1))
        parts, position = [], 0
        for include in _INCLUDE.finditer(text.text):
            name = include["name"] or include["bare"] or str(Path(include["folder"], include["file"]))
            parts.append(text.between(position, include.start()))
            position = include.end()
            child = self._find(name.strip(' "'), path)
            if child is None and "\\begin{document}" in text.text[position:]:
                # A preamble may load a file of TeX's own.
                continue
            if child is None:
                self.unread.append((text.place(include.start()), f"{name} is included but was not found."))
            elif child.resolve() not in (lineage := (*ancestors, path.resolve())):
                parts.append(self._read(child, lineage))
        return Located.joined([*parts, text.between(position)])

    def _find(self, name: str, parent: Path) -> Path | None:
        paths = (
            folder / f"{name}{suffix}" for folder in (self._folder, parent.parent) for suffix in (".tex", "")
        )
        return next(filter(Path.is_file, paths), None)

    def _count(self, characters: int) -> None:
        self._length += characters
        if self._length > _MOST_CHARACTERS:
            raise InputError(
                f"The files that are included from {self._folder} exceed 20 MB. Check them in parts."
            )


def _seen(path: Path, raw: str) -> Located:
    return Located.of_file(path, raw).sub(_UNSEEN, lambda found: found["kept"] or "")


def _expanded(text: Located) -> Located:
    """With the author's own simple macros replaced, since they may wrap a citation or a number."""
    macros = {
        found["name"] or found["plain"]: (
            int(found["count"] or len(found["marks"] or "") // 2),
            found["body"] or found["text"] or "",
        )
        for found in _DEFINITION.finditer(text.text)
        if not found["default"] and found["name"] not in _READ_LATER
    }
    # Styles redefine the standard commands in terms of TeX's internals.
    macros = {
        name: macro for name, macro in macros.items() if "@" not in name + macro[1] and len(macro[1]) < 500
    }
    text = text.sub(_DEFINITION, "")
    longest = 2 * len(text.text) + 100_000
    for _ in range(_MACRO_DEPTH):
        for name, (count, body) in macros.items():
            uses = text.text.count(f"\\{name}")
            # Macros that call each other can grow without bound.
            if uses and f"\\{name}" not in body and len(text.text) + uses * len(body) < longest:
                text = _replaced(text, name, count, body)
    return text


def _replaced(text: Located, name: str, count: int, body: str) -> Located:
    def filled(call: re.Match[str]) -> str:
        return re.sub(r"#(\d)", lambda mark: call[int(mark[1])] if 0 < int(mark[1]) <= count else "", body)

    return text.sub(rf"\\{name}(?![A-Za-z]){ARGUMENT * count}", filled)


def own_body(path: Path, raw: str) -> Located:
    """The body of one file's text, without the files that it includes."""
    text = _expanded(_seen(path, raw))
    return text.between(*document.span(1)) if (document := _DOCUMENT.search(text.text)) else text
