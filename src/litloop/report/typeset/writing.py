"""From the tree to files."""

import json
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from litloop.errors import InputError
from litloop.project.files import read_text
from litloop.report.edition import Edition
from litloop.report.formats import Format, Rendered
from litloop.report.opening import Opened
from litloop.report.typeset import latex, references, word
from litloop.report.typeset.document import REFERENCE_LIST, document
from litloop.report.typeset.nodes import Node, walk
from litloop.report.typeset.programs import Pandoc, require_xelatex
from litloop.report.typeset.prose import Prose

_MOST_WORKS = 10_000
_GET_A_STYLE = "Styles are at https://www.zotero.org/styles."


def typeset(opened: Opened, format: Format, out: Path, *, appendix: bool) -> Rendered:
    """LaTeX cites with natbib, unless there is a style, which only pandoc can apply."""
    edition = opened.edition
    if len(edition.references) > _MOST_WORKS:
        raise InputError(
            f"{format} can list {_MOST_WORKS:,} works at most. Choose fewer, or export --to html."
        )
    with TemporaryDirectory(prefix="litloop-") as folder:
        pandoc = Pandoc(Path(folder))
        if format == "pdf":
            require_xelatex()
        prose = Prose(pandoc, edition, opened.pictures)
        tree = document(edition, prose, with_appendix=appendix)
        if opened.style or format != "latex":
            tree = _with_citations_set(pandoc, tree, _style(opened))
        if format == "docx":
            language = ["--metadata=lang:zh-CN"] * edition.say.chinese
            pandoc.run("--from=json", "--output=out.docx", *language, text=json.dumps(tree))
            rendered = Rendered({out: word.restyled((pandoc.folder / "out.docx").read_bytes())})
        elif format == "pdf":
            rendered = _pdf(pandoc, edition, tree, out)
        else:
            rendered = _latex(pandoc, edition, tree, out, opened.inputs)
    return Rendered(rendered.files, prose.warnings + rendered.warnings)


def _with_citations_set(pandoc: Pandoc, tree: Node, style: str | None) -> Node:
    arguments = ["--from=json", "--to=json", "--citeproc"]
    if style:
        (pandoc.folder / "style.csl").write_text(style, encoding="utf-8")
        arguments.append("--csl=style.csl")
    done: Node = json.loads(pandoc.run(*arguments, text=json.dumps(tree)).text)
    done["meta"].pop("csl", None)
    return done


def _style(opened: Opened) -> str | None:
    """None for pandoc's own."""
    if opened.style:
        return _read_style(opened.style)
    numbered = files(__package__).joinpath("numbered.csl")
    return numbered.read_text(encoding="utf-8") if _needs_numbers(opened.edition) else None


def _needs_numbers(edition: Edition) -> bool:
    """An author-and-year style would repeat the whole title of a work without authors."""
    return bool(edition.findings.cited) and not all(work.byline for work in edition.references)


def _read_style(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"There is no style file {path}. Give the path of a .csl file. {_GET_A_STYLE}")
    text = read_text(path)
    try:
        style = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not a CSL style ({error}). {_GET_A_STYLE}") from error
    # Pandoc would download the parent.
    if (parent := style.find(".//{*}link[@rel='independent-parent']")) is not None:
        raise InputError(f"{path} only points to another style. Download {parent.get('href')} and give that.")
    if style.find("{*}citation") is None:
        raise InputError(f"{path} is not a CSL style. {_GET_A_STYLE}")
    return text


def _for_tex(pandoc: Pandoc, edition: Edition, tree: Node) -> tuple[list[str], str]:
    text = json.dumps(walk(tree, latex.portable), ensure_ascii=False)
    return ["--from=json", *latex.options(edition.say, pandoc.folder, text)], text


def _pdf(pandoc: Pandoc, edition: Edition, tree: Node, out: Path) -> Rendered:
    arguments, text = _for_tex(pandoc, edition, tree)
    engine = ["--pdf-engine=xelatex", "--pdf-engine-opt=-no-shell-escape"]
    notes = pandoc.run(*arguments, *engine, "--output=out.pdf", text=text).notes
    return Rendered({out: (pandoc.folder / "out.pdf").read_bytes()}, latex.missing_characters(notes))


def _latex(pandoc: Pandoc, edition: Edition, tree: Node, out: Path, inputs: Sequence[Path]) -> Rendered:
    bib = latex.bibliography_beside(out, inputs)
    tree = walk(tree, partial(latex.with_pictures_from, out.parent))
    uses_natbib = REFERENCE_LIST in tree["blocks"]
    if uses_natbib:
        # Pandoc's template would put the list after the appendix.
        listing = latex.raw(f"\\nocite{{*}}\n\\bibliography{{{bib.stem}}}", "RawBlock")
        tree = tree | {"blocks": [listing if block == REFERENCE_LIST else block for block in tree["blocks"]]}
    arguments, text = _for_tex(pandoc, edition, tree)
    brackets = "numbers,square" if _needs_numbers(edition) else "round"
    natbib = ["--natbib", f"--variable=natbiboptions={brackets}"] * uses_natbib
    source = pandoc.run(*arguments, *natbib, "--to=latex", text=text).text
    written: dict[Path, str | bytes] = {out: "% !TeX program = xelatex\n" + source.replace("\r\n", "\n")}
    if edition.references:
        written[bib] = f"{latex.BIBLIOGRAPHY_HEAD}\n{references.bibtex(edition.say, edition.bibliography)}"
    return Rendered(written)
