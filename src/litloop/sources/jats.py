"""The text of a JATS article, without its reference list."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from litloop.sources.fields import inner_text
from litloop.sources.results import SourceError
from litloop.works.record import Work
from litloop.works.text import Text

_BLOCKS = {"caption", "def", "disp-quote", "fn", "label", "list-item", "p", "sec", "title", "tr"}
_CELLS = {"td", "th"}
_LEFT_OUT = {"ref-list", "tex-math", "object-id"}
_BREAK = "\0"


def read_jats(body: bytes, origin: str) -> tuple[Work, Text]:
    """What the article says it is, and its text, one paragraph or table row a line."""
    try:
        root = fromstring(body)
        article = next(root.iter("article"))
        meta = article.findall("front/article-meta/title-group/article-title")[:1]
        parts = [*meta, *article.findall("front/article-meta/abstract"), *article.findall("body")]
        parts += [*article.findall("back/app-group"), *article.findall("floats-group")]
        lines = _BREAK.join("".join(_words(part)) for part in parts).split(_BREAK)
    except (ParseError, StopIteration, RecursionError, ValueError, LookupError) as error:
        raise SourceError("unreachable", "What came is not a JATS article.") from error
    if not inner_text(article.find("body")):
        raise SourceError("not_entitled", "The article came without its body.")
    work = Work(
        title=inner_text(next(iter(meta), None)),
        doi=inner_text(article.find("front/article-meta/article-id[@pub-id-type='doi']")),
    )
    text = "\n".join(filter(None, (" ".join(line.split()).removesuffix(" |") for line in lines)))
    return work, Text(pages=(text,), origin=origin)


def _words(element: Element) -> Iterator[str]:
    if element.tag in _LEFT_OUT:
        return
    opening, closing = _marks(element)
    yield opening + (element.text or "")
    for child in element:
        yield from _words(child)
        yield child.tail or ""
    yield closing


def _marks(element: Element) -> tuple[str, str]:
    """What sets an element off from its neighbours. A raised 3 after a 10 must not read as 103."""
    if element.tag in _BLOCKS:
        return _BREAK, _BREAK
    if element.tag in _CELLS:
        return "", " | "
    if element.tag == "sup" and element.find("xref") is not None:
        return " [", "]"
    if element.tag == "sup" and inner_text(element).lstrip("-−–").isdecimal():
        return "^", ""
    return (" ", "") if element.tag == "break" else ("", "")
