"""Between LaTeX and plain Unicode, by regular expressions: a parser takes a millisecond a field."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckbt",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331\u0361",
        strict=True,
    )
)
_MATH_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega leq geq approx neq sim infty "
    "sum partial nabla in"
)
# pdfLaTeX stops at these characters, and XeLaTeX's default font lacks them.
_MATHS = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥≈≠∼∞∑∂∇∈", _MATH_NAMES.split(), strict=True))
_SPELLED = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
_SPELLED_BRACES = {"{": "textbraceleft", "}": "textbraceright"}
_SPELLED_ANGLES = {"<": "textless", ">": "textgreater"}
_WORDS = {
    name: character
    for table in (_MATHS, _SPELLED, _SPELLED_BRACES, _SPELLED_ANGLES)
    for character, name in table.items()
} | {"TeX": "TeX", "LaTeX": "LaTeX", "BibTeX": "BibTeX", "hyphen": "-", "slash": "/", "addslash": "/"}
_WORDS |= {"textbar": "|", "textunderscore": "_", "textquotesingle": "'", "par": " ", "newline": " "}
_FORMATTING = re.compile(r"(?:text|math)(?:rm|sf|tt|it|sl|sc|bf|up|cal|bb|frak|normal)|emph|url|href|cite\w*")
_SYMBOLS = dict.fromkeys("-/!@()[]", "") | dict.fromkeys("\\,;: \n\t", " ")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_SUPERSCRIPTS = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")

_LETTER = r"\\[ij](?![a-zA-Z]) ?|[^\W\d_]"
_TOKEN = re.compile(
    rf"\\(?P<accent>[`'^~=.\"]|[uvHcdbrkt](?![a-zA-Z]))\s*(?:\{{+(?P<held>{_LETTER})\}}|(?P<bare>{_LETTER})|\{{\}})"
    r"|\\(?P<word>[a-zA-Z]+)(?P<after>\s*)|\\(?P<symbol>.)"
    # A tilde ties two words; elsewhere it is part of a link, or means "about".
    r"|(?P<ligature>---?|``|''|~(?<=[^\s/(=<>]~))|[{}]",
    re.DOTALL,
)
_SIGNS_OF_LATEX = ("\\", "{", "}", "$", *_LIGATURES)
_MATH = re.compile(r"\$(?<!\\\$)((?:[^$\\]|\\.){1,400}+)\$")
_POWER = re.compile(r"(?<=\d)(?:\$?\^|\\textsuperscript)(?:\{([-+]?\d+)\}|(\d))")
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "{}$&%#_"}
    | {character: f"\\{name}{{}}" for character, name in (_SPELLED | _SPELLED_ANGLES).items()}
    | {character: f"\\ensuremath{{\\{name}}}" for character, name in _MATHS.items()}
)
_NEEDS_ESCAPE = re.compile(f"[{re.escape(''.join(map(chr, _ESCAPES)))}]|--|``|''")
_LIGATURE_START = re.compile(r"([-`'])(?=\1)")


def to_unicode(text: str) -> str:
    """Accents and symbols as characters; no braces, font changes or maths delimiters."""
    if text.isalnum() or not any(map(text.__contains__, _SIGNS_OF_LATEX)):
        return text
    if "^" in text or "\\textsuperscript" in text:
        # Dropping this mark would turn 10^3 into 103.
        text = _POWER.sub(_raised, text)
    if "$" in text:
        text = _MATH.sub(_without_dollars, text)
    return _TOKEN.sub(_plain, text)


def from_unicode(text: str) -> str:
    """Text that LaTeX prints as it stands."""
    if not _NEEDS_ESCAPE.search(text):
        return text
    escaped = text.translate(_ESCAPES)
    if not _is_balanced(text):
        # BibTeX counts braces even behind a backslash.
        escaped = re.sub(r"\\([{}])", lambda brace: f"\\{_SPELLED_BRACES[brace[1]]}{{}}", escaped)
    return _LIGATURE_START.sub(r"\1{}", escaped)


def _is_balanced(text: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0


def _raised(power: re.Match[str]) -> str:
    return ("$" if power[0].startswith("$") else "") + (power[1] or power[2]).translate(_SUPERSCRIPTS)


def _without_dollars(match: re.Match[str]) -> str:
    formula = match[1]
    is_money = formula[0].isdigit() and match.string[match.end() : match.end() + 1].isdigit()
    if is_money and "\\" not in formula:
        return match[0]
    return "{" + re.sub(r"(?<!\\)[_^]", "{}", formula.replace("^\\circ", "°").replace("^{\\circ}", "°")) + "}"


def _plain(token: re.Match[str]) -> str:
    if token["accent"]:
        letter = (token["held"] or token["bare"] or "").strip("\\ ")
        return unicodedata.normalize("NFC", letter + _ACCENTS[token["accent"]]) if letter else token["accent"]
    if token["word"]:
        meaning = _meaning(token["word"], token.string.startswith("{", token.end()))
        return meaning + token["after"] if len(meaning) > 1 else meaning
    if token["symbol"]:
        return _SYMBOLS.get(token["symbol"], token["symbol"])
    return _LIGATURES.get(token[0], "")


@lru_cache(maxsize=2_000)
def _meaning(name: str, has_argument: bool) -> str:
    if name in _WORDS:
        return _WORDS[name]
    if _FORMATTING.fullmatch(name) or name in ("em", "it", "sl", "sc", "bf", "rm", "sf", "tt", "relax"):
        return ""
    from pylatexenc.latex2text import get_default_latex_context_db

    known = get_default_latex_context_db().get_macro_spec(name)
    if known and isinstance(known.simplify_repl, str) and "%" not in known.simplify_repl:
        return known.simplify_repl
    # The user's own macro: \acronym{DNA} is its argument, and \Prolog is its name.
    return "" if known or has_argument else name
