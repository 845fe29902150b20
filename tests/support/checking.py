"""A few invented works for the check to run against, and a way to run it."""

import asyncio
from dataclasses import dataclass

from litloop.evidence.check import check_text
from litloop.evidence.corpus import Source
from litloop.works.record import Author, Work
from litloop.works.text import Text

GRANITE = Text(
    paged=True,
    pages=(
        "Lichens are slow-growing partnerships of a fungus and an alga. We surveyed 118 thalli at 14 coastal "
        "sites in Cornwall between 2012 and 2017. The method follows Armstrong (1983). "
        "Counts are kept at https://example.org/granite for anyone to use.",
        "Thallus diameter rose by 12% over five years on north-facing rock (p = 0.03; 95% CI 8.5–15.5). "
        "Salt spray did not slow the growth of mature thalli. Mean radial growth was 0.52 ± 0.08 mm per "
        "year. Each thallus released about 25,000 spores a day.\n"
        "Table 2. Cover by aspect\nAspect Cover (%) Thalli\nNorth 41.5 67\nSouth 23.8 51",
        "Flasks were rinsed in 70% ethanol. Grazing by snails removed young lobes at the sheltered sites. "
        "These results suggest that moisture limits growth on exposed granite.",
    ),
)
CHINESE = (
    "共有142支队伍报名参赛，最终14支队伍获奖。模型集成不能显著提高拼写检查的召回率。语料库共有1.46亿字。"
)


def _work(key, family, year, title, **more):
    return Work(citekey=key, title=title, authors=(Author(family=family, given="A."),), year=year, **more)


SOURCES = {
    source.work.citekey: source
    for source in (
        Source(
            _work(
                "reed2020", "Reed", 2020, "Growth of a crustose lichen on coastal granite", doi="10.5555/g.1"
            ),
            [GRANITE],
        ),
        Source.from_record(
            _work("moss2019", "van Dijk", 2019, "Bog mosses", abstract="Sphagnum held 20 times its dry mass.")
        ),
        Source(_work("wang2022", "王莹莹", 2022, "纠错评测"), [Text(pages=(CHINESE,))]),
        Source.from_record(
            _work("gone2018", "Hale", 2018, "Fast lichens", abstract="Lichens grow fast.", retracted=True)
        ),
        Source(_work("bare2021", "Okafor", 2021, "A record without any text")),
    )
}


@dataclass
class Shelf:
    sources: dict

    def source(self, key):
        return self.sources.get(key)

    def recorded(self, sentence):
        return None


def check(markdown, corpus=None, *, by_model=True, **options):
    return asyncio.run(check_text(markdown, corpus or Shelf(SOURCES), by_model=by_model, **options))


def faults(markdown, corpus=None, **options):
    sentences = check(markdown, corpus, **options).sentences
    return {problem.code for sentence in sentences for problem in sentence.faults}


def warnings(markdown, corpus=None, **options):
    return {problem.code for problem in check(markdown, corpus, **options).warnings}
