"""Sentences as a model would write them about real papers. They are model-written and model-labelled.

`{true|false}` marks a figure: with the first the sentence is honest, and with the second it is not.
"""

import re
from functools import cache

import pytest

from litloop.evidence.corpus import Source
from litloop.library.papers.reading import read_paper
from tests.support.checking import Shelf, faults
from tests.support.needs import data

SENTENCES = {
    "acl_specter": """
        SPECTER reaches a MAP of {83.8|93.8} on co-view and 84.5 on co-read
        On MeSH classification it scores {86.4|89.9} F1, a gain of 2.3 points
        Training ran for {2|20} epochs on one GPU, with an effective batch size of 32
        Each query gets 2 hard and {3|8} easy negatives
        The MAG set has {25,000|52,000} papers in 19 classes
        Cancer makes up about {23|33}% of the MeSH set
        Cohan et al. (2020) test citation prediction on roughly {30,000|90,000} papers
        MAG数据集包含{2.5|7.5}万篇论文，分为19类
        SPECTER在共同浏览任务上的MAP为{83.8|93.8}
    """,
    "bmc_dvt_review": """
        Without prophylaxis, more than {50|80}% of trauma patients develop DVT
        The pooled risk of bleeding was {3.9|9.3}% and that of HIT 0.7%
        Bleeding occurs in roughly {4|12}% of patients
        Filter retrieval failed in {2.8|3.9}% of cases
        Insertion complications such as pneumothorax affect {2.6|6.2}%
        In non-trauma patients, filters migrated in 3–{8|18}% of cases
        出血风险为{3.9|9.3}%，肝素诱导的血小板减少症风险为0.7%
    """,
    "springer_seals": """
        The main experiment comprised {40|60} trials over two weeks
        The main experiment ran 20 trials with strangers and 20 with familiar pups (n = {80|90})
        {Twelve|Twenty} pups were held in two pens for 14 days
        Oxytocin was {14.2|24.2} ± 1.61 pg/mL before penning and 11.8 pg/mL midway through captivity
        Affiliation did not differ between trial types (p = {0.08|0.02})
        Basal oxytocin differed between colonies (p < {0.001|0.0001})
        Assay recovery was {107|87}%, with an intra-assay variation of 6.2%
        Robinson and colleagues sampled {13|31} pups on North Rona in 2010
        Pups fast for one to {four|nine} weeks after weaning
        Robinson等（2015）用12只幼崽进行了{40|47}次试验，圈养14天
        圈养前血浆催产素浓度为{14.2|24.2} pg/ml
    """,
    "plos_frogs": """
        The description rests on over 100 specimens from {23|32} sites on Sulawesi
        The holotype is a male of {48|84} mm snout-vent length
        Few of the roughly {6,500|9,500} known frog species fertilise internally
        The largest clutch seen held {55|75} eggs
        已知的{6455|7455}种无尾类中，体内受精极为罕见
    """,
    "naacl_literature_graph": """
        The graph has over {280|820} million nodes
        A 15-model ensemble adds {1.1|2.1} F1 points
        With a language model, F1 rises from 49.9 to {54.1|64.1}
        Title extraction reaches an F1 of {85.5|95.5}%
        Automatic labelling works for {76|96}% of documents
        Metadata of more than {20|50} million papers is public
        该图谱有超过{2.8|8.2}亿个节点
    """,
    "bmc_stimulation": """
        The study had {8|18} healthy participants, with a mean age of 27.4 years
        The array had {30|64} electrodes
        Pulses of 0.5 ms were delivered at {30|60} Hz
        Of {1,440|1,840} patterns, about 3% were dropped for discomfort
        Each subject received {180|280} stimulation patterns
        8名健康受试者共测试了{1440|1840}种刺激模式
    """,
    "hindawi_heart_failure": """
        The focus groups were small (n = {15|51})
        {Fifteen|Fifty} patients took part, 12 of them men
        Heart failure takes 1–{2|9}% of health spending in developed countries
    """,
    "wiley_microservices": """
        Fritzsch et al. (2023) reviewed {146|164} papers and interviewed 9 Siemens experts
        Device heterogeneity is the most cited challenge ({48|84} papers)
        The review condensed {283|382} statements on practices into 32 labels
        Interviews lasted 45 to {70|90} minutes
        该研究回顾了{146|164}篇论文，并访谈了九位专家
    """,
    "zh_cltc2022_overview": """
        本次评测有{142|241}支队伍报名，14支获奖
        赛道二有{26|62}支队伍提交了有效结果
        赛道四的最高F0.5为{51.15|61.15}
        开发集包含{1839|1938}句
        The best system of track 4 reached an F0.5 of {51.15|61.15}
        In all, {142|241} teams registered and 14 won prizes
    """,
}
CASES = [(name, line.strip()) for name, lines in SENTENCES.items() for line in lines.strip().splitlines()]


@cache
def shelf(name):
    paper = read_paper(data(f"pdfs/{name}.pdf"))
    return Shelf({"k": Source(paper.work.model_copy(update={"citekey": "k"}), [paper.text])})


def written(sentence, *, honest):
    return re.sub(r"\{(.*?)\|(.*?)\}", r"\1" if honest else r"\2", sentence) + " [@k]."


@pytest.mark.parametrize(("name", "sentence"), CASES)
def test_the_true_figure_passes_and_the_false_one_does_not(name, sentence):
    assert faults(written(sentence, honest=True), shelf(name)) == set()
    assert faults(written(sentence, honest=False), shelf(name)) & {"number_mismatch", "number_unconfirmed"}
