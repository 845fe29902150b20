"""A paper never says `Reed et al. found that`, so to an entailment model those words are an unproven claim.

Only openings that assert nothing else are taken off. `No study found that` and `A trial in children found
that` stay.
"""

import re

_NAME = r"(?!(?:No|None|Nobody|Nothing|Neither|Few)\b)(?:(?:van|von|der|de) )*[^\W\da-z_][^\WA-Z\d][\w’'-]*"
_AUTHORS = (
    rf"{_NAME}(?:,? et al\.?,?| and (?:colleagues|co-?workers)| (?:and|&) {_NAME})?(?: \(\d{{4}}\w?\))?"
)
_STUDIES = (
    r"(?i:(?:(?:an?|the|this|that|these|their|our|one|another|other|some|several|many|recent|previous|prior"
    r"|earlier|later) )*(?:stud(?:y|ies)|papers?|work|reports?|research(?:ers)?|authors|results|findings"
    r"|data|evidence)|it|they|we)"
)
_SOURCE = rf"(?:{_STUDIES}(?: (?:by|of|from) {_AUTHORS})?|{_AUTHORS})"
_REPORTS = (
    r"(?:(?:ha[sd]|have|is|was|been|also|further|recently|previously|later) )*"
    r"(?:show(?:s|n|ed)?|finds?|found|known|(?:report|reveal|suggest|confirm|establish|discover)(?:e?s|ed)?"
    r"|(?:demonstrat|observ|indicat|conclud|not|stat)e[sd]?)"
)
_LINK = (
    r"(?:However|Moreover|Furthermore|Additionally|Also|Similarly|Likewise|Indeed|Notably|Interestingly"
    r"|Importantly|Recently|Previously|Finally|In addition|In contrast|By contrast|For example|For instance)"
)
_CREDIT = rf"(?:[Aa]ccording to|[Aa]s {_REPORTS} (?:by|in))"
_OPENING = re.compile(rf"(?:{_LINK}, )?(?:{_SOURCE} {_REPORTS} that,? |{_CREDIT} {_SOURCE}, )?")


def what_is_reported(sentence: str) -> str:
    rest = _OPENING.sub("", sentence, count=1)
    first_word = rest.partition(" ")[0]
    # `p53` and `mRNA` keep their spelling.
    return rest[0].upper() + rest[1:] if first_word.isalpha() and first_word.islower() else rest
