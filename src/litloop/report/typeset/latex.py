"""What LaTeX and PDF need beyond pandoc's own template."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from litloop.errors import InputError
from litloop.library.formats.bibtex_writer import is_untouched
from litloop.library.formats.latex import from_unicode
from litloop.project.slugs import first_free
from litloop.report.typeset.nodes import Node, node
from litloop.report.wording import Wording
from litloop.works.script import count_cjk

BIBLIOGRAPHY_HEAD = "% The works that the LaTeX file beside this one cites. Written by litloop.\n"

_SIGNS = {"⚠": "!", "−": r"\ensuremath{-}", "\u2009": r"\,", "\u202f": r"\,", "′": r"\ensuremath{'}"}
_LAYOUT = "geometry=margin=2.6cm papersize=a4 fontsize=11pt colorlinks linkcolor=black citecolor=black"
_MISSING = re.compile(r"Missing character: There is no (\S)")


def options(say: Wording, folder: Path, text: str) -> list[str]:
    """`text` is all that will be printed."""
    spelled = {each: _SIGNS.get(each) or from_unicode(each) for each in sorted(set(text)) if ord(each) > 255}
    declared = [
        f"  \\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{tex}}}" for c, tex in spelled.items() if c != tex
    ]
    lines = [files(__package__).joinpath("preamble.tex").read_text(encoding="utf-8")]
    lines += ["\\ifPDFTeX", *declared, "\\fi"] if declared else []
    # The list has a heading of ours, in the report's language.
    lines += [r"\AtBeginDocument{\def\bibsection{}}"]
    (folder / "preamble.tex").write_text("\n".join(lines), encoding="utf-8")
    variables = [*_LAYOUT.split(), "urlcolor=blue!50!black", f"linestretch={1.3 if say.chinese else 1.08}"]
    return ["--standalone", "--include-in-header=preamble.tex", *(f"--variable={each}" for each in variables)]


def portable(old: Node) -> list[Node]:
    """Pandoc's strike-through needs a package that small TeX installations lack."""
    return [raw("\\struck{"), *old["c"], raw("}")] if old["t"] == "Strikeout" else [old]


def raw(tex: str, kind: str = "RawInline") -> Node:
    return node(kind, ["latex", tex])


def with_pictures_from(folder: Path, old: Node) -> list[Node]:
    """By relative paths, so that the source and its pictures can be moved together."""
    if old["t"] == "Image":
        with suppress(ValueError):
            old["c"][2][0] = Path(os.path.relpath(old["c"][2][0], folder.resolve())).as_posix()
    return [old]


def bibliography_beside(out: Path, inputs: Sequence[Path]) -> Path:
    """A name that BibTeX can read, and that no file has unless it is as an earlier export left it."""

    def is_taken(stem: str) -> bool:
        path = out.with_name(f"{stem}.bib")
        if path == out or not path.exists():
            return path == out
        head, *entries = re.split(r"\n(?=@)", path.read_text(encoding="utf-8", errors="replace"))
        is_input = any(source.exists() and path.samefile(source) for source in inputs)
        return is_input or head != BIBLIOGRAPHY_HEAD or not all(map(is_untouched, entries))

    return out.with_name(first_free(re.sub(r"[^\w-]+", "-", out.stem), is_taken) + ".bib")


def missing_characters(notes: str) -> list[str]:
    """TeX leaves a gap where no font has a character."""
    missing = "".join(dict.fromkeys(_MISSING.findall(notes)))
    if count_cjk(missing) > 3:
        raise InputError(
            "The PDF needs a Chinese font, and none was found. Install Noto Serif CJK "
            "(`apt install fonts-noto-cjk`), or export `--to docx`."
        )
    return [f"No installed font has {' '.join(missing[:20])}, so the PDF has gaps there."] * bool(missing)
