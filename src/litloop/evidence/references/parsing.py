"""Reading one typed reference, in APA, Vancouver, IEEE, Chicago, ACM, Nature, GB/T 7714 or a cousin."""

import re
from typing import Any

from litloop.evidence.references.bylines import CAPITAL, YEAR, read_byline
from litloop.works.identifiers import parse_arxiv, parse_doi
from litloop.works.record import Author, Work
from litloop.works.script import count_cjk
from litloop.works.titles import FILLER, Likeness, compare_titles, read_title

LONGEST_ENTRY = 4000
UNDATED = r"n\.\s?d\.|[Ii]n press|[Ff]orthcoming"

_NARROW = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {ord("．"): ". ", ord("。"): ". "}
# Chinese styles set no space after a mark, even in an English entry.
_CRAMPED = re.compile(
    r"(?<=[.,])(?=[^\W\d]{2})|(?<=[^\W\d],)(?=\w)|(?<=\d,)(?=\d+[(:])|(?<=[:)])(?=[^\W\da-z])"
)
_LINK = re.compile(r"(?:\b(?:doi|DOI|URL):?\s*)?(?:<?https?://\S+|\bwww\.\S+|\b10\.\d{4,9}/\S+)")
_URL = re.compile(r"https?://[^\s<>]+[^\s<>.,;)]")
_ARXIV = re.compile(
    r"(?:arXiv[:\s]+(?:preprint\s+)?|abs/|arxiv\.org/pdf/)([\w.-]+/\d{7}|\d{4}\.\d{4,5})", re.I
)
_PMID = re.compile(r"\bPMID:?\s*(\d+)")
_ASIDES = re.compile(
    r"[(\[]?\b(?:(?:last )?accessed|retrieved|viewed|cited|epub)\b:?(?: on)?"
    r"[\w ,/-]{0,20}\d{4}[\w /-]{0,7}[)\]]?"
    r"|\b(?:retrieved from|available(?: online| at| from)?:|available (?:at|from)\b)|\bPMC?ID:?\s*\w+"
    r"|\[(?:online|internet|crossref|pubmed|google scholar)\]|\[\d{4}-\d\d-\d\d\]",
    re.IGNORECASE,
)
_DATE = rf"(?:(?P<year>{YEAR})[a-z]?|{UNDATED})"
_OPENING_DATE = re.compile(
    rf"(?:[(（\[]{_DATE}(?:[,/ ][^()]{{0,25}})?[)）\]]"
    rf"|{_DATE.replace('?P<year>', '?P<bare>')}(?=[.,:]| [‘'“\"]))[.,:]?\s*"
)
_MORE_NAMES = re.compile(
    rf"(?=.*?(?:,|\band\b))[^\d“\"(]+?(?:[,.] (?=[“\"]|{YEAR}[a-z]?\. \w)| (?=\({YEAR}[a-z]?\)\.? [^\W\d]))"
)
_EDITORS = re.compile(r"\(?(?:[Ee]ds?|[Ee]ditors?)\b\.?\)?[.,:]?\s*")
_QUOTED = re.compile(
    r"[“\"„«](.+?)(?:[,.?!][”\"“»]|[”\"“»][,.])|[‘'](.+?)(?:[,.][’']|[’'][,.])|\*(.+?)\*|《(.+?)》"
)
_MEDIUM = re.compile(r"\s*[\[［]([A-Z]{1,2})(?:/[A-Z]{2})?[\]］][./]*")
_MEDIA = {
    "J": "article-journal",
    "M": "book",
    "C": "paper-conference",
    "D": "thesis",
    "R": "report",
    "EB": "webpage",
}
_STOP = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bet al)(?<!\bSt)(?<!\bspp)(?<!\bArt)(?<!\bU\.S)"
    r"\.(?: (?![a-z]+\.? [a-z])|$)|。"
)
_QUESTION = re.compile(rf"[?!] (?=In:? |\*|(?:{CAPITAL}[\w&]*\.?,? (?:(?:of|and|in|the|&) )*){{1,8}}\(?\d)")
# ACS sets a book as `Title; Publisher: Place, year`.
_IMPRINT = re.compile(rf"; (?=[^\d]{{3,80}}: [^\d:]{{3,50}}, {YEAR}\.$)")
_COMMA = re.compile(rf", (?=in:? |{CAPITAL}|\(?\d|arXiv)")
_NUMBERS = re.compile(
    r"(?:[,.;:，]\s*|\s)(?:\(?\d++(?!st|nd|rd|th)|(?:[Vv]ol(?:ume)?|[Nn]o|pp?|[Pp]ages)\b\.? ?\d)"
    r"|[,.]?\s*\(|$"
)
_VOLUME = re.compile(
    rf"\b[Vv]ol(?:ume)?\.? ?(\d+)|(?<![\d–/-])\b(?!{YEAR}\b)(\d{{1,4}})\*?(?= ?\([^()]+\)|[:,] ?\w?\d|, no\.)"
)
_PAGES = re.compile(r"\b([A-Za-z]?\d+)\s?[-–—‐]+\s?([A-Za-z]?\d+)\b")
_NAMED_PAGES = re.compile(rf"\b(?:pp|[Pp]ages)\b\.? ?(?:\d+:)?{_PAGES.pattern}")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?\b"
_DAYS = re.compile(rf"(?<= ){_MONTH}\.? \d\d?[-–]\d\d?\b|\b\d\d?[-–]\d\d? {_MONTH}")
# Physics and chemistry leave the title out: `Phys. Rev. Lett. 100, 123 (2008)`.
_UNTITLED = re.compile(
    rf"(?P<venue>(?:{CAPITAL}[\w&]*\.? ){{0,6}}{CAPITAL}\w*\.?),? (?P<volume>\d+)[,:]? (?:\({YEAR}\),? )?"
    rf"(?P<pages>\w?\d+(?:[-–]\d+)?)(?: \({YEAR}\))?\.?"
)
_KINDS = (
    ("thesis", r"\b(?:[Tt]hesis|[Dd]issertation)\b"),
    ("report", r"\b(?:[Tt]ech(?:nical|\.) [Rr]ep|[Ww]orking [Pp]aper|Report No)"),
    ("article", r"\b(?:[aA]r[xX]iv|CoRR|(?:bio|med|Chem)Rxiv|[Pp]reprint)\b"),
    ("chapter", r"^[Ii]n\b.*\b(?:[Ee]ds?|[Ee]ditors?|[Ee]dited by)\b|\bChapter \d"),
    ("paper-conference", r"^[Ii]n\b|\b(?:Proceedings of the \d|[Cc]onference|Conf\.|Symposium|Workshop)"),
    (
        "book",
        r"\b(?:Press|Publish\w+|Verlag|Books|Wiley|Springer|Routledge|Sage|Elsevier|edn?|ISBN|Addison|McGraw"
        r"|Prentice|Pearson|O.Reilly|Erlbaum|Guilford|Palgrave|Macmillan|Penguin|Blackwell|Norton|Kaufmann)\b"
        rf"|出版社|^[^\d:.]{{3,30}}: [^\d:;]{{3,50}}(?:[,;] {YEAR})?\.$",
    ),
)


def parse_reference(typed: str) -> Work:
    """Our best reading of a typed reference. What cannot be read stays empty."""
    typed = _tidy(typed)
    text = _without_links(typed)
    fields, rest = _opening(text)
    commas = text.removesuffix(rest).rstrip().endswith(",")
    if commas and (untitled := _UNTITLED.fullmatch(rest.replace("*", ""))):
        fields |= untitled.groupdict() | {"kind": "article-journal"}
    else:
        title, rest, kind = _title(rest, commas=commas, dated_last="year" not in fields)
        fields |= {"title": title} | _container(rest, kind)
    fields["year"] = fields.get("year") or _year(rest) or _year(text)
    fields |= _identifiers(typed)
    if fields["url"] and not (fields.get("kind") or fields["doi"] or fields["arxiv"] or fields["pmid"]):
        fields["kind"] = "webpage"
    return Work(**fields)


def is_plausible(reading: Work) -> bool:
    """Whether the text read as a reference, and not as prose that happens to name a person or a year."""
    if reading.doi or reading.arxiv:
        return True
    dated = bool(reading.year or reading.volume or reading.url)
    signed = bool(reading.authors or reading.editors or reading.url or reading.volume)
    first_word = reading.title.partition(" ")[0]
    return (
        dated and signed and len(reading.title) < 400 and not (first_word.isalpha() and first_word.islower())
    )


def opens_with_date(text: str) -> bool:
    """Whether the text starts as an author-year entry does: who, when, and the first of a title."""
    fields, rest = _opening(text)
    return "year" in fields and bool(re.match(r"[*“\"‘]?[^\W\d]", rest))


def reread(typed: str, reading: Work, title: str) -> Work:
    """The reading again, for when `title` stands in the reference but we cut it out wrongly."""
    if compare_titles(reading.title, title) is Likeness.SAME or len(read_title(title).key) < 12:
        return reading
    text = _without_links(_tidy(typed))
    words = r"\W*".join(map(re.escape, re.findall(r"[^\W_]+", title)))
    found = re.search(
        rf"(?:^|(?<=[.,:)“\"‘*])\s*){words}\)?(?:[.,?!”\"’»*]+|\s*(?=[(\[]|$))", text, re.IGNORECASE
    )
    if not found:
        return reading
    container = _container(_MEDIUM.sub("", text[found.end() :]), "")
    return reading.model_copy(update={"title": title} | container | {"kind": reading.kind})


def _tidy(typed: str) -> str:
    text = " ".join(typed[:LONGEST_ENTRY].split()).replace("**", "").translate(_NARROW)
    text = re.sub(r"\[([^][]*)\]\((https?://\S+)\)", r"\1 \2", text)
    return re.sub(r"(?<![\w/])_([^_]+)_(?!\w)", r"*\1*", re.sub(r"\\([][_&*.()<>#@-])", r"\1", text))


def _without_links(text: str) -> str:
    text = _ASIDES.sub(" ", _LINK.sub(" ", text))
    if count_cjk(text) or _MEDIUM.search(text):
        text = _CRAMPED.sub(" ", text)
    return " ".join(text.split()).rstrip(" .,;") + "."


def _identifiers(text: str) -> dict[str, Any]:
    doi, url, arxiv, pmid = parse_doi(text), _URL.search(text), _ARXIV.search(text), _PMID.search(text)
    return {
        "doi": doi,
        "url": url[0] if url and not parse_doi(url[0]) else "",
        "arxiv": parse_arxiv(arxiv[1] if arxiv else doi or ""),
        "pmid": pmid[1] if pmid else None,
    }


def _opening(text: str) -> tuple[dict[str, Any], str]:
    """Who wrote it and, in author-year styles, when; and what follows."""
    fields: dict[str, Any] = {}
    byline = read_byline(text)
    date = _OPENING_DATE.search(text)
    lead = text[: date.start()].strip(" .,") if date else ""
    if date and text[date.end() :].strip(" .") and not (byline and byline.closed) and _is_body(lead):
        fields["authors"], rest = (Author(family=lead, organisation=True),), text[date.start() :]
    elif byline:
        fields |= {"authors": byline.authors, "more_authors": byline.cut_short}
        rest = text[byline.end :].lstrip(" .,:;，")
        if not byline.closed and (unread := _MORE_NAMES.match(rest)) and _are_names(unread[0]):
            fields["more_authors"], rest = True, rest[unread.end() :]
    else:
        return fields, text
    if editors := _EDITORS.match(rest):
        fields["editors"], rest = fields.pop("authors"), rest[editors.end() :]
    if date := _OPENING_DATE.match(rest):
        fields["year"], rest = int(date["year"] or date["bare"] or 0) or None, rest[date.end() :]
    return fields, rest


def _is_body(lead: str) -> bool:
    """Whether the words before the year name an organisation, rather than authors and a title."""
    words = [word for word in lead.split() if word not in FILLER]
    named = 0 < len(words) <= 12 and sum(word.islower() for word in words) <= len(words) / 3
    return (
        named
        and lead.split()[-1].lower() not in (*FILLER, "since")
        and not re.search(r"\w{2}[.:] |\][./]|[“\"]|\d{2}|\.,|, \w\.", lead)
    )


def _are_names(text: str) -> bool:
    """Whether these are the rest of the authors, after one whose name we could not read."""
    words = [word for word in text.split() if word != "and" and word[0].isalpha()]
    return not re.search(r"[a-z]{3}[.:?] \w", text) and sum(word[0].isupper() for word in words) >= 0.6 * len(
        words
    )


def _title(text: str, *, commas: bool, dated_last: bool) -> tuple[str, str, str]:
    """The title, what follows it, and the kind of work if the style states one."""
    if medium := _MEDIUM.search(text):
        return text[: medium.start()], text[medium.end() :], _MEDIA.get(medium[1], "document")
    if quoted := _QUOTED.match(text):
        title = next(filter(None, quoted.groups()))
        mark = quoted[0][-2] if quoted[0][-2] in "?!" and not quoted[3] else ""
        return title.rstrip(".,") + mark, text[quoted.end() :], ""
    patterns = (_STOP, _QUESTION, _IMPRINT, *[_COMMA] * commas)
    ends = [end for pattern in patterns if (end := pattern.search(text, 2))]
    end = min(ends, key=re.Match.start, default=None)
    if not end:
        return text.strip("."), "", ""
    title = text[: end.start() + (end[0][0] in "?!")]
    # BibTeX's styles end an entry that has no venue with `Title, 2019.`
    title = re.sub(rf", {YEAR}$", "", title) if dated_last and not text[end.end() :] else title
    return title.replace("*", ""), text[end.end() :], "book" if end.re is _IMPRINT else ""


def _container(text: str, kind: str) -> dict[str, Any]:
    """Venue, volume and pages, from what follows the title."""
    text = re.sub("[*《]", "", text).replace("》", ", ").lstrip(" .,/")
    text = _DAYS.sub("", text)
    volume, pages = _VOLUME.search(text), _NAMED_PAGES.search(text) or _PAGES.search(text)
    kind = kind or next((kind for kind, sign in _KINDS if re.search(sign, text)), "")
    if volume and kind in ("", "book"):
        kind = "article-journal"
    name = re.sub(rf"^[Ii]n\b:? ?|(?<=the ){YEAR} ", "", text)
    name = re.sub(rf"^{YEAR} (?=\w)", "", name)
    numbers = _NUMBERS.search(name)
    name = name[: numbers.start() if numbers else None].strip(" .,:;")
    name = re.sub(r",? (?:abs/|preprint).*|\. (?:ACM|IEEE|PMLR|Springer|Association for)\b.*", "", name)
    return {
        "kind": kind,
        "venue": name
        if kind not in ("book", "chapter", "thesis", "report") and any(map(str.isalpha, name))
        else "",
        "publisher": name if kind == "book" else "",
        "volume": (volume[1] or volume[2]) if volume else "",
        "pages": f"{pages[1]}-{pages[2]}" if pages else "",
    }


def _year(text: str) -> int | None:
    """The year among volume and page numbers that look like one."""
    text = _ARXIV.sub("", _PAGES.sub("", text))
    for pattern in (
        rf"\((?:[^()]* )?({YEAR})[a-z]?\)",
        rf"\b({YEAR})(?: \w{{3}}(?: \d+)?)?;",
        rf"(?<![:\d])\b({YEAR})(?:[a-z]?\b|年)",
    ):
        if years := re.findall(pattern, text):
            return int(years[-1])
    return None
