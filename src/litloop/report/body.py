"""The parts of a report's body that code writes: the claims, and the evidence brief."""

import re
from collections.abc import Sequence

from litloop.evidence.citations import cite
from litloop.library.hits import Hit
from litloop.project.study import Claim, ClaimEvidence
from litloop.report.inline import cited_quotation, escape, place
from litloop.report.wording import Wording

_AFTER_THE_CLAIMS = re.compile(
    r"^#{1,3} +(?:\d+\W+)?(?:disagreement|(?:what \w+ )?unknown|next step|分歧|争议|未知|尚不|下一步)",
    re.IGNORECASE | re.MULTILINE,
)


def cited_statement(claim: Claim) -> str:
    """Each sentence of the claim, citing the works that are to bear it out."""
    return with_citations(claim.statement, [item for item in claim.evidence if item.stance == "for"])


def with_citations(text: str, evidence: Sequence[ClaimEvidence]) -> str:
    keys = dict.fromkeys(cite(item.citekey) for item in evidence)
    statement = " ".join(text.split()).rstrip(".。")
    stop = "。" if text.rstrip().endswith("。") else "."
    return f"{statement} [{'; '.join(keys)}]{stop}" if keys else statement + stop


def claims_section(say: Wording, claims: Sequence[Claim]) -> str:
    return "\n\n".join([f"## {say('Claims')}", *(_claim(say, claim) for claim in claims)]) if claims else ""


def _claim(say: Wording, claim: Claim) -> str:
    missing = ", ".join(map(say, claim.missing))
    standing = say("unverified: it lacks {missing}", missing=missing) if missing else say("verified")
    confidence = say("confidence {level}", level=say(claim.confidence))
    lines = []
    for stance in ("for", "against"):
        # The label has a line of its own, or a judge would read it as part of the quotation's sentence.
        quotes = [cited_quotation(e.quote, e.citekey, e.page) for e in claim.evidence if e.stance == stance]
        lines += [f"- {say(stance.title())}", *(f"  - {quote}" for quote in quotes)] if quotes else []
    if claim.theory:
        lines.append(f"- {say(_THEORY)}: {' '.join(claim.theory.split())}")
    heading = f"### {claim.id} ({standing}; {confidence})"
    return "\n\n".join(filter(None, [heading, cited_statement(claim), "\n".join(lines)]))


_THEORY = "Theory (the model's reasoning)"


def with_claims(draft: str, claims: str) -> str:
    """The claims go after the answer, and before disagreements, unknowns and next steps."""
    later = _AFTER_THE_CLAIMS.search(draft)
    cut = later.start() if later else len(draft)
    return "\n\n".join(filter(None, [draft[:cut].strip(), claims, draft[cut:].strip()]))


def brief(say: Wording, hits: Sequence[Hit]) -> str:
    """The best passages, verbatim, by paper."""
    return "\n\n".join(_paper(say, hit) for hit in hits)


def _paper(say: Wording, hit: Hit) -> str:
    work = hit.work
    credit = " ".join(filter(None, [work.byline, str(work.year or "")]))
    heading = f"## {escape(work.title or work.citekey)}" + (f" ({escape(credit)})" if credit else "")
    quotes = []
    for passage in hit.passages:
        labels = [say("Retracted")] * work.retracted
        labels += [place(say, None, "abstract")] * (passage.extent == "abstract")
        label = f"({'; '.join(labels)}) " if labels else ""
        quotes.append(f"> {label}{cited_quotation(passage.text, work.citekey, passage.page)}")
    return "\n\n".join([heading, *quotes])
