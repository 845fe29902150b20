"""From LaTeX to the Markdown that the check reads. Only what bears on a sentence's meaning is kept."""

import re
from functools import cache
from itertools import pairwise

from pylatexenc.latex2text import LatexNodes2Text

from litloop.evidence.citations import cite
from litloop.evidence.manuscripts.latex_source import ARGUMENT, INSIDE, OPTION
from litloop.evidence.manuscripts.located import Located

_CITE = re.compile(
    r"\\(?P<name>(?!nocite|setcite|citestyle|citetext|citename|citeform|\w*[sS]tyle)[A-Za-z]*?[cC]ite[A-Za-z]*)\*?"
    rf"(?P<rest>(?:\([^()]*\)){{0,2}}(?:<[^<>]*>)?(?:{OPTION}{{0,2}}\s*\{{[^{{}}]*\}})(?:{OPTION}{{0,2}}\{{[^{{}}]*\}})*)"
)
_CITED = re.compile(r"\0[^\0]*\0")
_VOLUME_CITE = re.compile(rf"\\[a-zA-Z]?[vV]olcite{OPTION}?\{{[^{{}}]*\}}")
_CITE_PART = re.compile(rf"({OPTION}{{0,2}})\s*\{{([^{{}}]*)\}}")
_NARRATIVE = {"citet", "textcite", "textcites", "citeauthor", "citealt", "citea", "newcite", "citeasnoun"}
_CITED_QUOTE = re.compile(rf"\\(?:text|block)cquote\*?({OPTION}{{0,2}}){ARGUMENT}{OPTION}?{ARGUMENT}")
_SILENT = re.compile(
    r"\\(?:label|(?:eq|auto|page|name|[cCv])?ref|includegraphics|[vh]space|bibliography(?:style)?|nocite|index"
    r"|addbibresource|usepackage|documentclass|author|affiliation|address|email|date|thanks|todo|url|href|color"
    rf"|textcolor|cline|cmidrule(?:\(\w+\))?|pagestyle|thispagestyle|keywords|bibinfo|bibfield)\*?{OPTION}*{ARGUMENT}"
    rf"|\\(?:setlength|setcounter|multicolumn|multirow|resizebox){ARGUMENT}{ARGUMENT}"
    rf"|\\(?:printbibliography|\w+rule|hline|centering){OPTION}?"
    r"|\\begin\{(?P<drawn>equation|align|gather|multline|eqnarray|displaymath|tikzpicture|algorithmic)\*?\}"
    r"(?s:(?!\\begin\{(?P=drawn)\}).)*?\\end\{(?P=drawn)\*?\}|(?<!\\)\\\[(?s:.{0,2000}?)\\\]"
)
_HEADING = re.compile(rf"\\(?:title|part|chapter|(?:sub)*section|(?:sub)?paragraph)\*?{OPTION}?{ARGUMENT}")
_TABULAR = re.compile(
    rf"\\begin\{{(tabular[x*]?|longtable)\}}{OPTION}?(?:\{{{INSIDE}\}}){{1,2}}(.*?)\\end\{{\1\}}", re.S
)
_ROW_END = re.compile(rf"\s*(?:\\\\{OPTION}?|\\tabularnewline)\s*")
_QUOTE = re.compile(r"\\begin\{(quote|quotation|displayquote)\}(.*?)\\end\{\1\}", re.DOTALL)
_BOUNDARY = re.compile(
    rf"\\begin\{{[^{{}}]*\}}(?:\[[^][]*\]|\{{{INSIDE}\}})*|\\end\{{[^{{}}]*\}}|\\(?:item|par)\b|\\caption\*?{OPTION}?"
)
_QUANTITY = re.compile(rf"\\(?:SI|qty)(range)?{OPTION}?{ARGUMENT}{ARGUMENT}(?(1){ARGUMENT})")
_UNITS = {
    "kilo": "k", "milli": "m", "micro": "µ", "nano": "n", "pico": "p", "centi": "c", "mega": "M", "giga": "G",
    "gram": "g", "kilogram": "kg", "metre": "m", "meter": "m", "second": "s", "litre": "L", "liter": "L",
    "hertz": "Hz", "kelvin": "K", "celsius": "°C", "degreeCelsius": "°C", "watt": "W", "volt": "V",
    "mole": "mol", "percent": "%", "per": "/",
}  # fmt: skip
_SIGNS = {
    "``": "“",
    "''": "”",
    "`": "‘",
    "---": "—",
    "--": "–",
    "~": " ",
    "\\\\": " ",
    "\\,": "",
    "\\-": "",
    "\\@": "",
}
_TOKEN = re.compile(
    r"(?P<citation>\0[^\0]*\0)"
    r"|(?P<symbol>\\['`^\"~=.]\s*(?:\{\\?\w\}|\\?\w)|\\[cvuHkr](?:\{\\?\w\}| \w)"
    r"|\\(?:ss|ae|oe|aa|AA|[oOlLi])(?![A-Za-z]) ?|\\[A-Za-z]+|\\[%&#_$ ])"
    r"|``|''|`|(?<![|-])---?(?![|-])|~|\\[^A-Za-z]|[{}$]|(?<!\w)@|(?m:^[ \t]+)"
)


def to_markdown(latex: Located) -> Located:
    latex = latex.sub("\0", "").sub(_VOLUME_CITE, "\\cite")
    latex = latex.sub(_CITED_QUOTE, lambda found: f"``{found[3]}'' \\cite{found[1]}{{{found[2]}}}")
    latex = latex.sub(_SILENT, _only_citations).sub(_CITE, _citation).sub(_QUANTITY, _quantity)
    latex = latex.sub(rf"\\(?:enquote|textquote|say)\*?{ARGUMENT}", lambda found: f"``{found[1]}''")
    latex = latex.sub(_QUOTE, lambda found: f"\n\n> {' '.join(found[2].split())}\n\n")
    latex = latex.sub(_HEADING, lambda found: f"\n\n# {' '.join(found[1].split())}\n\n")
    latex = _footnotes_after(_tables(latex)).sub(
        _BOUNDARY, lambda found: "\n\n" + "".join(_CITED.findall(found[0]))
    )
    return latex.sub(_TOKEN, _plain)


def _only_citations(silent: re.Match[str]) -> str:
    """A formula or a note of thanks may cite, too. A reminder to oneself is not printed."""
    return "" if silent[0].startswith("\\todo") else "".join(found[0] for found in _CITE.finditer(silent[0]))


def _citation(found: re.Match[str]) -> str:
    """Between NULs, which keep a key's underscores and hyphens from being read as LaTeX."""
    name = found["name"].lower()
    parts = _CITE_PART.findall(found["rest"])
    read = parts if name.endswith("cites") else parts[:1]
    cited = []
    for options, keys in read:
        cited += [cite(key.strip()) for key in keys.split(",") if key.strip()]
        pages = re.fullmatch(r"(?:pp?\.?[~ \\]*)?(\d+(?:-+\d+)?)", options.rpartition("[")[2].rstrip("] "))
        if pages and cited:
            cited[-1] += f", p. {pages[1]}"
    narrative = name in _NARRATIVE and len(cited) == 1 and " " not in cited[0]
    text = cited[0] if narrative else f"[{'; '.join(cited)}]"
    space = "" if found.string[found.start() - 1 : found.start()] in " \n~(" else " "
    return (f"{space}\0{text}\0" if cited else "") + "".join(keys for _, keys in parts[len(read) :])


def _quantity(found: re.Match[str]) -> str:
    *numbers, unit = [group for group in found.groups()[1:] if group is not None]
    return f"{'--'.join(numbers)} " + re.sub(
        r"\\([A-Za-z]+)", lambda name: _UNITS.get(name[1], name[1]), unit
    )


def _footnotes_after(latex: Located) -> Located:
    """A note that only cites belongs to its sentence. Any other would break the sentence in two."""
    notes = []

    def moved(found: re.Match[str]) -> str:
        if len(_CITED.sub("", found[1]).split()) < 4:
            return "".join(f" {cited}" for cited in _CITED.findall(found[1]))
        notes.extend([Located.at(latex.place(found.start()), "\n\n"), latex.between(*found.span(1))])
        return ""

    return Located.joined([latex.sub(rf"\\footnote{OPTION}?{ARGUMENT}", moved), *notes])


def _tables(latex: Located) -> Located:
    parts, position = [], 0
    for table in _TABULAR.finditer(latex.text):
        parts += [latex.between(position, table.start()), Located.at(latex.place(table.start()), "\n\n")]
        ends = [
            (table.start(2),) * 2,
            *(end.span() for end in _ROW_END.finditer(latex.text, *table.span(2))),
            (table.end(2),) * 2,
        ]
        spans = [(before[1], after[0]) for before, after in pairwise(ends)]
        rows = [
            (end, re.split(r"(?<!\\)&", latex.text[start:end]))
            for start, end in spans
            if latex.text[start:end].strip()
        ]
        width = max((len(cells) for _, cells in rows), default=0)
        for index, (end, cells) in enumerate(rows):
            row = " | ".join(" ".join(cell.replace("|", "/").split()) for cell in cells) + " |" * (
                width - len(cells)
            )
            rule = "|" + "---|" * width + "\n" if index == 0 else ""
            parts.append(Located.at(latex.place(end - 1), f"| {row} |\n{rule}"))
        parts.append(Located.at(latex.place(table.end()), "\n"))
        position = table.end()
    return Located.joined([*parts, latex.between(position)])


def _plain(token: re.Match[str]) -> str:
    if token["citation"]:
        return token[0].strip("\0")
    if token["symbol"]:
        return _symbol(token[0])
    return "\\@" if token[0] == "@" else _SIGNS.get(token[0], " " if token[0] in ("\\;", "\\\n") else "")


@cache
def _symbol(command: str) -> str:
    """What a command prints by itself: a letter or sign, or nothing if it only styles its argument."""
    if command == "\\$":
        return command
    try:
        text: str = LatexNodes2Text().latex_to_text(command)
    except (IndexError, TypeError, AttributeError, KeyError):
        # It wanted arguments.
        return ""
    return text if len(text) <= 3 and "%s" not in text and "\n" not in text else ""
