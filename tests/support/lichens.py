"""A made-up library of three PDFs, and scripted agents that research it."""

import re

from tests.support.model_server import call
from tests.support.pdfs import paper

QUESTION = "How fast is lichen growth on granite?"
GROWTH = "Lichen thallus diameter on granite rose by 12% over five years in the shaded plots."
DROUGHT = "Drought did not slow the growth of crustose lichens on exposed limestone pavements."
THEORY = "Growth is limited by the time spent wet, so shade should help, and it does."


def write_library(folder):
    folder.mkdir(parents=True, exist_ok=True)
    papers = {
        "granite": paper(
            "Lichen growth on coastal granite",
            "We marked permanent plots along the shore and photographed them every autumn.",
            f"{GROWTH} The sunny plots were too few to compare with any confidence.",
            doi="10.5555/granite.1",
        ),
        "limestone": paper("Crustose lichens in a dry decade", DROUGHT, doi="10.5555/limestone.2"),
        "moss": paper(
            "Moss carpets of upland bogs", "Sphagnum carpets hold many times their own weight in water."
        ),
    }
    for name, content in papers.items():
        (folder / f"{name}.pdf").write_bytes(content)
    return folder


def best_sentence(reply, words, result=0):
    """From a search reply: the citekey of the top work, and its sentence that shares most with `words`."""
    work = reply["results"][result]["works"][0]
    sentences = [
        s
        for passage in work["passages"]
        for s in re.split(r"(?<=[.?!。])\s*(?=[A-Z\u4e00-\u9fff])", passage["text"])
    ]
    wanted = set(words.lower().split())
    return work["citekey"], max(sentences, key=lambda s: len(wanted & set(s.lower().split())))


def research(query="lichen thallus diameter granite", against="drought slows lichen growth"):
    """Search, claim, and search against the claim. Returns the citekey and the quote."""
    key, quote = best_sentence((yield call("search", queries=[query])), query)
    claim = yield call(
        "record_claim",
        statement=quote,
        evidence=[{"citekey": key, "quote": quote}],
        theory=THEORY,
        confidence="medium",
    )
    yield call("search", queries=[against], against=claim["id"])
    return key, quote


def report(key, quote):
    answer = f"Slowly. The study found that “{quote}” [@{key}]"
    return f"## Answer\n\n{answer}\n\n## Next steps\n\nMeasure sunny plots."


def honest(**queries):
    key, quote = yield from research(**queries)
    yield call("submit_report", markdown=report(key, quote))
