"""Finding retyped sentences in real PDFs, and refusing them once they are altered.

The sentences come from pdftotext and from pypdfium2's raw text, and are chosen without litloop's reader:
every run of prose from a capital to a full stop on one page, up to the reference list.
"""

import random
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import pypdfium2

from benchmarks.data import data
from litloop.evidence.quotes import find
from litloop.library.papers.reading import read_paper
from litloop.works.text import Text

_HAN = "\u4e00-\u9fff"
_REFERENCES = re.compile(r"^\W*(?:R ?E ?F ?E ?R ?E ?N ?C ?E ?S|References|参考文献|\[1\] [A-Z].*)\s*$", re.M)
_CUT = re.compile(r"(?<=[a-z)\]%\d]{2}\.)(?<! al\.)(?<!Fig\.)\s+(?=[A-Z])|(?<=[。！？])")
_KEYBOARD = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|can|did|does|do|may|will|should) (?!not)|(?=是|能|会)")
_NEGATION = re.compile(r"\b(?:not|no|never) |不|未")


def pdftotext(path: Path) -> list[str]:
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True, encoding="utf-8").stdout
    return text.split("\f")


def pdfium(path: Path) -> list[str]:
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    return [page.replace("\r\n", "\n").replace("\ufffe", "-\n") for page in pages]


def retyped(printed: str) -> str:
    """On one line and with a keyboard's characters: no ligatures, curly marks or broken words."""
    text = re.sub(r"(?<=[a-z])[-‐]\n(?=[a-z])", "", printed)
    text = re.sub(rf"(?<=[{_HAN}])\s+|\s+(?=[{_HAN}])", "", text)
    return " ".join(unicodedata.normalize("NFKC", text).translate(_KEYBOARD).split())


def is_prose(sentence: str) -> bool:
    if sentence.endswith("。"):
        return len(re.findall(f"[{_HAN}]", sentence)) >= max(12, len(sentence) / 2)
    words = sentence.split()
    plain = sum(bool(re.fullmatch(r"[a-z-]+[,.;]?", word)) for word in words)
    return sentence[:1].isupper() and sentence[-1] == "." and 8 <= len(words) <= 70 and plain > len(words) / 2


def sentences(pages: list[str]) -> Iterator[tuple[int, str]]:
    for number, page in enumerate(pages, 1):
        body, *references = _REFERENCES.split(page, maxsplit=1)
        # A page's first piece may be a running head and the end of a sentence.
        for paragraph in "\0".join(_CUT.split(body)[1:]).split("\n\n"):
            yield from ((number, s) for s in map(retyped, paragraph.split("\0")) if is_prose(s))
        if references:
            return


def altered(sentence: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    def change(pattern: re.Pattern[str], to: Callable[[str], str]) -> str:
        # Without its first or last word, a sentence is still a fair quotation.
        places = [m for m in pattern.finditer(sentence) if m.start() > 0 and m.end() < len(sentence) - 1]
        if not places:
            return ""
        place = chance.choice(places)
        return sentence[: place.start()] + to(place[0]) + sentence[place.end() :]

    chinese = sentence.endswith("。")
    word = re.compile(f"[{_HAN}]" if chinese else r"(?<= )[a-z]+ ")
    others = "高低多少" if chinese else ["more ", "less ", "all ", "few "]
    changes = {
        "digit": change(re.compile("[0-9]"), lambda d: chance.choice("0123456789".replace(d, ""))),
        "decimal point": change(re.compile(r"(?<=\d)\.(?=\d)"), lambda _: ""),
        "word replaced": change(word, lambda w: chance.choice([other for other in others if other != w])),
        "word dropped": change(word, lambda _: ""),
        "negation added": change(_VERB, lambda verb: f"{verb}not " if verb else "不"),
        "negation dropped": change(_NEGATION, lambda _: ""),
    }
    return ((kind, text) for kind, text in changes.items() if text)


def pages_with(quote: str, text: Text) -> set[int | None]:
    return {place.quote.page for place in find(quote, "", [text]) if not place.spliced}


def main(show: bool) -> None:
    chance, tried, right, changed, accepted = random.Random(0), *(Counter[str]() for _ in range(4))
    for path in sorted(data("pdfs").glob("*.pdf")):
        if path.name.startswith("scan_no_text"):
            continue
        text = read_paper(path).text
        taken = {extract.__name__: set(sentences(extract(path))) for extract in (pdftotext, pdfium)}
        taken["both"] = taken["pdftotext"] & taken["pdfium"]
        for page, sentence in sorted(taken["pdftotext"] | taken["pdfium"]):
            language = "Chinese" if sentence.endswith("。") else "English"
            rows = [f"{language}, {name}" for name in taken if (page, sentence) in taken[name]]
            tried.update(rows)
            if page in pages_with(sentence, text):
                right.update(rows)
            elif show:
                print(f"missed ({rows[-1]}), {path.name} p. {page}: {sentence}")
            for kind, false in altered(sentence, chance):
                changed[kind] += 1
                if pages_with(false, text):
                    accepted[kind] += 1
                    print(f"accepted ({kind}), {path.name}: {false}")
    print("Found on the right page (target: 99%)")
    for row in sorted(tried):
        print(f"  {row}: {right[row]} of {tried[row]}, {right[row] / tried[row]:.1%}")
    print("Found after a change (target: none)")
    for kind in sorted(changed):
        print(f"  {kind}: {accepted[kind]} of {changed[kind]}")


if __name__ == "__main__":
    main(show="--misses" in sys.argv)
