"""A scripted agent that reports on the example library. One sentence goes beyond its source."""

from tests.support.model_server import call
from tests.support.needs import REPOSITORY

LIBRARY = REPOSITORY / "examples" / "library"
QUESTION = "How does giant panda milk change after birth?"
SLOW = "Their milk took about 30 days to change from colostrum to mature milk"
PHASES = "They change in three phases during early lactation"
UNBORNE = "Wild mothers probably follow a faster schedule"
DRAFT = f"""## Answer

Slowly, and in stages. Panda milk takes about 30 days to change from colostrum to mature milk
[@griffiths2015transition]. Its small molecules “change in three phases during early lactation”
[@zhang2015metabolome]. Lipids that act as signals give way to lipids that supply energy [@zhang2016lipids].

A single formula is therefore unlikely to suit a cub's whole first month. Two formulas were designed for
hand-reared cubs, with 38% and 26% protein [@zhang2016substitutes]. {UNBORNE} [@zhang2015metabolome].

| What changes | Finding | Source |
|---|---|---|
| Antibodies | Immunoglobulin G stayed in the milk unusually long | [@griffiths2015transition] |
| Mothers | Their milks start out alike and grow apart | [@zhang2015metabolome] |

## What stays unknown

All of this rests on a few captive animals.
"""


def researcher(draft=DRAFT):
    yield call("search", queries=["panda milk colostrum", "milk formula for cubs"])
    claim = yield call(
        "record_claim",
        statement="The milk takes about 30 days to change from colostrum to mature milk.",
        evidence=[
            {"citekey": "griffiths2015transition", "quote": SLOW},
            {"citekey": "zhang2015metabolome", "quote": PHASES, "stance": "against"},
        ],
        theory="A cub that is born very immature needs its mother's antibodies for longer.",
        confidence="medium",
    )
    yield call("search", queries=["panda milk phases early lactation"], against=claim["id"])
    while True:
        yield call("submit_report", markdown=draft)
