"""Every format's names for the kinds of work, as CSL item types."""

import re
from collections.abc import Iterable
from functools import lru_cache

_NAMES = {
    "article-journal": "article jour jfull ejour inpr abst j journal journalarticle electronicarticle review "
    "letter editorial note erratum shortsurvey datapaper ieeejournals ieeemagazines ieeeearlyaccessarticles "
    "ietjournals 期刊",
    "article": "preprint postedcontent",
    "article-magazine": "mgzn magazinearticle",
    "article-newspaper": "news newspaperarticle 报纸",
    "book": "b ebook edbook editedbook electronicbook bookwhole bookedited mvbook collection proceedings "
    "booklet monograph 图书",
    "chapter": "chap echap inbook incollection booksection bookchapter electronicbooksection",
    "paper-conference": "c conf cpaper inproceedings conference conferencepaper conferenceproceedings "
    "conferenceproceeding proceedingspaper proceedingsarticle ieeeconferences ietconferences "
    "会议 中国会议 国际会议",
    "entry-encyclopedia": "encyc inreference encyclopedia encyclopediaarticle referenceentry",
    "entry-dictionary": "dict dictionary dictionaryentry",
    "thesis": "thes phdthesis mastersthesis dissertation dissertationthesis 博士 硕士",
    "report": "rprt techreport manual govdoc governmentdocument",
    "webpage": "elec web online electronic www",
    "post-weblog": "blog blogpost",
    "dataset": "data",
    "software": "comp computerprogram",
    "patent": "p pat 专利",
    "standard": "stand ieeestandards",
    "manuscript": "manscpt unpb unpublished unpublishedwork",
    "map": "",
    "speech": "slide presentation",
    "motion_picture": "mpct video film videorecording",
    "legal_case": "case jurisdiction",
    "legislation": "stat statute",
    "personal_communication": "pcomm icomm email",
}
_NOT_A_LETTER = re.compile(r"[\W_]")
_KINDS = {_NOT_A_LETTER.sub("", kind): kind for kind in _NAMES} | {
    name: kind for kind, names in _NAMES.items() for name in names.split()
}


def read_kind(names: Iterable[str]) -> str:
    """The first of the names that we know, or nothing."""
    return next(filter(None, map(_kind, names)), "")


@lru_cache(maxsize=500)
def _kind(name: str) -> str:
    # Web of Science writes "Article; Proceedings Paper".
    return _KINDS.get(_NOT_A_LETTER.sub("", name.split(";")[0]).lower(), "")
