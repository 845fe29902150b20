"""Markdown as HTML, with citations, maths and marks, and with each sentence made selectable."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from litloop.evidence.findings import Sentence
from litloop.evidence.prose.pandoc import Citation, IsKey
from litloop.report.html.claims import set_out_claims
from litloop.report.html.tags import Html, tag
from litloop.report.maths import read_formula
from litloop.report.source import MATHS, blank_comments, citations_in, is_safe_link
from litloop.works.script import count_cjk

# Sentence edges travel through the parser as rare punctuation, which leaves emphasis as it is.
_OPEN, _CLOSE, _CITE, _END = "⸄", "⸅", "⸉", "⸊"
_OURS = re.compile(f"[{_OPEN}{_CLOSE}{_CITE}{_END}]")
_SIGNAL = re.compile(rf"([{_OPEN}{_CLOSE}{_CITE}])(\d+){_END}")
_PIECE = re.compile(rf"(<math.*?</math>|<[^>]*>|[{_OPEN}{_CLOSE}{_CITE}]\d+{_END})", re.DOTALL)
_BOLD = re.compile(r"\*\*(?!\s)([^*`]{1,500})(?<![\s\\])\*\*")
_FORMULA = re.compile(MATHS)
_MATHML_ATTRIBUTES = frozenset(
    "accent accentunder columnalign displaystyle fence form largeop linethickness lspace mathvariant "  # noqa: SIM905
    "maxsize minsize movablelimits rspace scriptlevel stretchy width".split()
)

Wrap = Callable[[int, Html], Html]


def plain_markdown(markdown: str, *, inline: bool = False) -> Html:
    parser = _parser()
    text = blank_comments(markdown)
    return Html(parser.renderInline(text) if inline else parser.render(text))


def checked_markdown(
    markdown: str,
    sentences: Sequence[Sentence],
    *,
    is_key: IsKey,
    cite: Callable[[Citation, str], Html],
    wrap: Wrap,
    close: Callable[[int], Html],
) -> Html:
    """`wrap` gets each run of a sentence's text, and `close` gives what follows it, both by its index."""
    source = blank_comments(_OURS.sub("\ufffd", markdown))
    citations = citations_in(source, is_key)
    edits = [(c.start, 2, c.end, f"{_CITE}{index}{_END}") for index, c in enumerate(citations)]
    for index, sentence in enumerate(sentences):
        edits += [(sentence.start, 1, sentence.start, f"{_OPEN}{index}{_END}")]
        edits += [(sentence.end, 0, sentence.end, f"{_CLOSE}{index}{_END}")]
    pieces, position = [], 0
    for start, _, end, signal in sorted(edits):
        pieces += [source[position:start], signal]
        position = max(position, end)
    parser, notes = _parser(), dict[str, Any]()
    tokens = parser.parse("".join(pieces) + source[position:], notes)
    set_out_claims(tokens, lambda text: _SIGNAL.sub("", text))
    rendered = parser.renderer.render(tokens, parser.options, notes)
    shown = [cite(citation, source[citation.start : citation.end]) for citation in citations]
    return Html("".join(_resolved(rendered, shown, wrap, close)))


def _resolved(
    rendered: str, citations: list[Html], wrap: Wrap, close: Callable[[int], Html]
) -> Iterator[str]:
    """Text is wrapped run by run, since a sentence may begin or end inside emphasis or cross table cells."""
    current: int | None = None
    run: list[str] = []
    for piece in filter(None, _PIECE.split(rendered)):
        signal = _SIGNAL.fullmatch(piece)
        if signal and signal[1] == _CITE:
            run.append(citations[int(signal[2])])
        elif signal or (piece[0] == "<" and not piece.startswith("<math")):
            text, run = "".join(run), []
            yield text if current is None or not text.strip("\n") else wrap(current, Html(text))
            if signal:
                current = int(signal[2]) if signal[1] == _OPEN else None
            yield _SIGNAL.sub("", piece) if not signal or signal[1] == _OPEN else close(int(signal[2]))
        else:
            run.append(_SIGNAL.sub("", piece))
    yield "".join(run)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).use(footnote_plugin)
    parser.validateLink = is_safe_link  # type: ignore[method-assign,assignment]
    parser.inline.ruler.before("escape", "maths", _read_maths)
    parser.inline.ruler.before("emphasis", "bold", _read_bold)
    for name, rule in _RULES.items():
        parser.add_render_rule(name, rule)
    return parser


def _read_maths(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("maths", "", 0).content = found[0]
    state.pos = found.end() if found else state.pos
    return bool(found)


def _read_bold(state: StateInline, silent: bool) -> bool:
    """CommonMark takes `**要点。**正文` for plain asterisks, since Chinese leaves no space after them."""
    found = _BOLD.match(state.src, state.pos, state.posMax)
    if silent or not found or not count_cjk(state.src[max(found.start() - 1, 0) : found.end() + 1]):
        return False
    limit, state.pos, state.posMax = state.posMax, found.start(1), found.end(1)
    state.push("strong_open", "strong", 1)
    state.md.inline.tokenize(state)
    state.push("strong_close", "strong", -1)
    state.pos, state.posMax = found.end(), limit
    return True


def _maths(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    typed = tokens[index].content
    edge = 2 if typed.startswith(("$$", "\\")) else 1
    formula = read_formula(typed[edge:-edge])
    if formula is None:
        return tag("code", "", typed)
    display = "block" if typed.startswith(("$$", "\\[")) else None
    return tag("math", "", map(_mathml, formula), display=display, alttext=typed[edge:-edge])


def _mathml(element: Element) -> Html:
    # The converter leaves entities and the user's own text side by side, unescaped.
    kept = {name: value for name, value in element.attrib.items() if name in _MATHML_ATTRIBUTES}
    return tag(element.tag, "", html.unescape(element.text or ""), map(_mathml, element), **kept)


def _image(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return tag("span", "absent", f"[{tokens[index].content or tokens[index].attrs['src']}]")


def _cell(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """The page's policy forbids the `style` attribute in which alignment comes."""
    side = str(tokens[index].attrs.get("style", "")).removeprefix("text-align:")
    return f'<{tokens[index].tag} class="{side}">' if side else f"<{tokens[index].tag}>"


def _link(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return f'<a href="{html.escape(str(tokens[index].attrs["href"]))}" rel="noopener noreferrer">'


_RULES: dict[str, Callable[..., str]] = {
    "maths": _maths,
    "image": _image,
    "th_open": _cell,
    "td_open": _cell,
    "link_open": _link,
    "table_open": lambda *_: '<div class="scrolls" tabindex="0"><table>',
    "table_close": lambda *_: "</table></div>",
}
