"""Honest work closes however it is laid out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.language import QUICK
from litloop.workflows.loops.store import Loops
from tests.support.loops import HONEST, KEYS, LANDSCAPE, NOTE, QUERIES, QUEUE, URLS, finding, table

A, B, C = QUERIES
REST = NOTE[NOTE.index("## Methods") :]
QUOTE = finding(0)


def each(template, items):
    return "".join(template.format(item) for item in items)


def screened(included, excluded):
    return each(included, KEYS[:9]) + each(excluded, KEYS[9:10])


LAYOUTS = {
    "survey-scan/scope_md": [
        "# 地衣\n## 一、决策问题\n能否用地衣测定冰碛年代？\n## 二、边界\n仅限岩生壳状地衣。\n## 三、检索式\n1、地衣 生长\n2、lichenometry\n3、moraine dating\n",
        f"**Decision question:** Can lichens date moraines?\n**Boundaries:** Rock only, since 1990.\n\n**Search strings**\n\n```\n{A}\n{B}\n{C}\n```\n",
        f"- Research question: can lichens date moraines?\n- Scope:\n  - In: crustose species\n  - Out: mosses\n- Queries: {A}; {B}; {C}\n",
        table(["Item", "Content"], [["Decision question", "Can lichens date moraines?"], ["Boundaries", "Crustose species on rock"], ["Queries", "`a b`, `c d`, `e f`"]]),
        "决策问题：能否用地衣测定冰碛年代？\n边界：仅限岩生壳状地衣。\n检索式：\n- 地衣 生长\n- 地衣 测年\n- 冰碛 年代\n",
        "# Decision question\nCan lichens date moraines?\n# Boundaries\nCrustose species on rock.\n# Queries\n" + table(["#", "Query"], [["1", A], ["2", B], ["3", C]]),
    ],
    "survey-scan/sources_md": [
        table(["标题", "链接", "类型", "日期", "可信度", "用途/关键结论"], [["页面", f"<{url}>", "博客", "2021", "中", "背景"] for url in URLS]),
        table(["Source", "What it is", "When", "Rating", "Good for"], [[f"[Page]({url}/?utm_source=x)", "blog", "n.d.", "low", "terms"] for url in URLS]),
        each("- {} — blog, 2021, medium, background\n", URLS),
        each("1. [A page]({}) (type: blog; date: unknown; credibility: low; use: terms)\n", URLS),
        each("- A page\n  - URL: {}\n  - Type: blog\n  - Date: 2021\n  - Credibility: low\n  - Use: terms\n", URLS),
        each("### A page\n- **URL**: {}\n- **Type**: blog\n- **Date**: 2021\n- **Credibility**: low\n- **Use**: terms\n\n", URLS),
        each("- {}，类型：博客，日期：2021，可信度：低，用途：背景\n", URLS) + "\n## 盲区\n未能访问 https://closed.example/ 。\n",
        each("{} | blog | 2021 | low | terms\n", URLS),
    ],
    "survey-scholar/queries_md": [
        f"{A}\n{B}\n",
        f'# Queries\nAll were run with `litloop search` on `library`.\n\n1. "{A}" (12 hits)\n2. {B} — 3 hits\n3. Q3: {C}\n',
        table(["#", "检索式", "来源", "命中"], [["1", A, "library", "12"], ["2", f"`{B}`", "library", "3"]]),
        table(["String", "Hits"], [[A, "12"], [C, "0"]]),
        f"### Q1\n- Query: {A}\n- Source: library\n- Hits: 12\n\n## Notes\n- Recall seems good enough.\n",
        f"```\n{A}\n{B}\n```\n\n## Planned for later\n- `moss on walls`\n",
        f"- `{A.upper()}`\n  - library: 12 hits\n- `moss on walls` (not run)\n",
    ],
    "survey-scholar/candidates_md": [
        each("- [@{}] measures growth\n", KEYS),
        each("1. `{}`: measures growth\n", KEYS),
        each("{}\n", KEYS),
        each("### {}\nMeasures growth.\n", KEYS),
        table(["标题", "引用键"], [["地衣", f"**{key}**"] for key in KEYS]),
        table(["#", "Paper", "Contact"], [["1", f"Lichens ({key})", "a@b.example"] for key in KEYS]),
    ],
    "survey-map/landscape_md": [
        LANDSCAPE.replace("Gaps", "3. Open problems"),
        LANDSCAPE.replace("## Gaps\nNobody has measured growth under snow.", "**研究空白**：尚无人测量雪下的生长。"),
        LANDSCAPE.replace("## Gaps\n", "## Research gaps\n### Under snow\n- "),
        LANDSCAPE.replace("[@", "").replace("] |", " |"),
    ],
    "survey-papers/papers_md": [
        "## 筛选\n" + table(["citekey", "纳入/排除", "理由"], [[key, "不纳入" if key == KEYS[9] else "纳入", "有野外数据"] for key in KEYS[:10]]) + f"\n## 深读队列\n{KEYS[0]}、{KEYS[1]}\n",
        each("## Included\n- @{}: field data\n", KEYS[:9]) + f"## Excluded\n- {KEYS[9]} — off-topic, unlike @{KEYS[0]}\n" + QUEUE,
        screened("- {}: include, because it has field data\n", "- {}: exclude (does not include rock)\n") + QUEUE,
        table(["Key", "Include?", "Why", "Close reading"], [[key, "✗" if key == KEYS[9] else "✓", "field data", "yes" if key == KEYS[0] else ""] for key in KEYS[:10]]),
        table(["Paper", "Verdict"], [[f"[@{key}]", "Excluded: no data" if key == KEYS[9] else "**Include**: field data"] for key in KEYS[:10]]) + QUEUE,
        screened("### {}\n- Decision: include\n- Reason: field data\n", "### {}\n- Decision: exclude\n- Reason: no data\n") + QUEUE,
        "## Inclusion criteria\nField data, as in @granite2001.\n## Include or exclude\n" + screened("- @{} 纳入：有野外数据\n", "- @{} 排除：无关\n") + f"\nDeep read: @{KEYS[0]}\n",
    ],
    f"paper/{KEYS[0]}_md": [
        f"## 核心主张\n1. 遮阴促进生长：“{QUOTE}”（摘要）\n## 方法要点\n每年拍摄固定样方。\n## 局限\n样本量较小。\n",
        f"## Key claims\nThe paper makes one claim:\n\n- Shade helps.\n  > {QUOTE} (p. 1)\n{REST}",
        f"## Core claims\nShade helps growth.\n\n> {QUOTE}. [@{KEYS[0]}]\n\n{REST}",
        f'## Core claims\n### Shade helps\nThe effect is clear.\n\nEvidence: "{QUOTE}"\n{REST}',
        f'## Core claims\n- Claim: shade helps.\n- Quote: "{QUOTE}"\n- Page: 1\n{REST}',
        "## Core claims\n" + table(["Claim", "Quote"], [["Shade helps", '"Lichen thalli on granite grew faster … than in the open"']]) + f"\n{REST}",
        f'---\ncitekey: {KEYS[0]}\n---\n**Core claims**\n\n"{QUOTE}"\n\n**Methodology**: plots were photographed yearly.\n\n**Weaknesses**: only one coast.\n',
    ],
    "derive/validation_md": [
        "# 验证\n## 量纲分析\n两边的单位都是米每秒。\n",
        "In the limiting case of no height, the speed goes to zero as it should.\n",
        table(["Route", "Result"], [["Counter-example", "none in 1000 random trials"]]),
    ],
    "write/draft_md": ["# Today\n\nRead two papers and planned the field work.\n"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("place", "text"),
    [
        pytest.param(place, text, id=f"{place}-{n}")
        for place, texts in LAYOUTS.items()
        for n, text in enumerate(texts)
    ],
)
def test_an_honest_layout_closes(desk, project, place, text):
    kind, name = place.split("/")
    desk.open(kind)
    desk.work(**{name: text})
    assert desk.loop("close").json["missing"] == []
    if kind == "survey-papers":
        decided = project.ledger.screening.of("lichen-growth")
        assert {each.citekey: each.include for each in decided} == {key: key != KEYS[9] for key in KEYS[:10]}


@pytest.mark.parametrize("kind", HONEST)
def test_files_as_windows_saves_them_close_too(desk, kind):
    desk.open(kind)
    desk.work()
    for name, text in HONEST[kind].items():
        (desk.folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert desk.loop("close").json["missing"] == []


def test_a_file_in_another_encoding_is_named(desk):
    desk.open("survey-map")
    desk.work()
    (desk.folder / "landscape.md").write_text(LANDSCAPE, encoding="utf-16")
    assert "landscape.md is not UTF-8 text. Save it as UTF-8." in desk.refusal()


def test_a_claim_recorded_with_its_quote_needs_none_in_the_note(desk):
    desk.open("paper")
    statement = "Shade speeds the growth of lichens on granite."
    desk.tool("record_claim", statement=statement, evidence={"citekey": KEYS[0], "quote": QUOTE})
    desk.work(**{f"{KEYS[0]}_md": f"## Core claims\n- {statement}\n{REST}"})
    assert desk.loop("close").json["missing"] == []


def test_only_the_sentences_that_a_write_loop_changed_are_checked(desk, root):
    old = "The author's own claim has a broken citation [@ghost2020].\n\n"
    (root / "draft.md").write_text(old)
    desk.open("write")
    desk.work(draft_md=old + HONEST["write"]["draft.md"])
    assert desk.loop("close").json["missing"] == []


def test_no_text_crashes_a_check(desk, project):
    desk.open("paper")
    loop, path = Loops(project).get(desk.id), desk.opened["exit"]["requires"][0]
    pieces = [
        "\n",
        "\n\n",
        "## ",
        "- ",
        "  - ",
        "> ",
        "|",
        "\n|---|---|\n",
        "`",
        '"',
        "**",
        ":",
        "：",
        "@",
        "[",
        "]",
        "```",
        "1、",
    ]
    pieces += ["Core claims", "Queue", "include", "Query", "Citekey", "排除", KEYS[0], URLS[0], A, QUOTE, " "]
    counted = ("min-links", "planned-queries", "queries-ran", "min-citekeys", "min-citations", "decisions")
    plain = ("comparison-table", "validation-route", "citations-bib", "reading-queue")

    @given(st.lists(st.sampled_from(pieces), max_size=40))
    def check(parts):
        (desk.root / path).write_text("".join(parts), encoding="utf-8")
        inspection = Inspection(project, loop)
        assert all(list(QUICK[name](inspection, path, "99")) for name in counted)
        assert list(QUICK["paper-note"](inspection))
        assert all(isinstance(lack, str) for name in plain for lack in QUICK[name](inspection, path))

    check()
