"""The words by which headings, labels and columns are known, in English and Chinese, and what is content."""

import re
from dataclasses import dataclass

from litloop.works.script import CJK, count_cjk


@dataclass(frozen=True)
class Term:
    name: str
    """As a message gives it."""
    pattern: re.Pattern[str]

    def is_in(self, text: str) -> bool:
        return bool(self.pattern.search(text))


def _term(name: str, english: str, chinese: str) -> Term:
    # English counts only as whole words, so that `gap` is not found in `Singapore`.
    return Term(name, re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}", re.IGNORECASE))


SECTIONS = {
    "question": _term("Decision question (决策问题)", "questions?|decision", "问题|問題|决策|決策"),
    "boundaries": _term(
        "Boundaries (边界)",
        "boundar(?:y|ies)|scope|bounds|limits|delimitations?|(?:inclusion|exclusion|eligibility) criteria",
        "边界|邊界|范围|範圍|界限|(?:纳入|排除|纳排)标准",
    ),
    "gaps": _term(
        "Gaps (研究空白)",
        "gaps?|open (?:research )?(?:problems?|questions?|issues?|challenges?)"
        "|unsolved|unanswered|unresolved",
        "空白|缺口|空缺|差距|开放性?问题|[未待]解决",
    ),
    "uncertainties": _term(
        "Uncertainties (不确定性)", "uncertain(?:ty|ties)?|unknowns?|caveats?", "不确定|不確定|未知|存疑"
    ),
}

CORE_CLAIMS = _term("Core claims (核心主张)", "core claims?", "核心主[张張]")
CLAIMS = _term(
    "Core claims (核心主张)",
    "claims?|(?:key|main|core|central) (?:findings?|results?|contributions?|arguments?)",
    "主张|主張|(?:核心|主要)(?:观点|结论|发现|论点|贡献)",
)
METHODS = _term("Methods (方法要点)", "methods?|methodology|approach|study design", "方法|研究设计")
LIMITATIONS = _term(
    "Limitations (局限)", "limitations?|limits|weakness(?:es)?|caveats?", "局限|侷限|不足|限制"
)
SUPPORT = _term(
    "Evidence",
    "evidence|quot(?:e|es|ation)|pages?|source|location|support|confidence|translation|comment|note|status",
    "证据|原文|引文|引用|出处|页码|依据|译文|置信|备注",
)
TRANSLATION = _term("Translation", "translat(?:ion|ed)", "译文|翻译|中译")
ABOUT_THE_NOTE = _term(
    "Remark",
    "abstract|full text|pdf|pages?|quot(?:es?|ations?)|claims|below|following",
    "摘要|全文|页码|引文|主张|以下",
)
QUERY = _term(
    "Queries (检索式)",
    r"quer(?:y|ies)|search(?:es)?(?! (?:date|engine|source|results?))|keywords",
    "检索(?!日期|时间|源|来源|结果|平台)|檢索|查询|搜索|关键词",
)
NOT_RUN = _term(
    "Not run",
    "not (?:yet )?(?:run|executed|tried)|never ran|planned|to (?:run|try|do)|next steps?|follow-up|future",
    r"未(?:运行|执行|检索)|计划|待(?:运行|执行|检索)|下一步|后续|^\[ \]",
)
NOT_SCREENED = _term(
    "Not screened",
    "not (?:yet )?(?:screened|assessed|decided)|un(?:screened|decided)|pending",
    "[未待]筛|待定",
)
UNREACHED = _term(
    "Blind spots",
    "blind spots?|not (?:be )?(?:reached|read|opened|fetched)|un(?:reachable|available)|inaccessible",
    "盲区|未能|无法",
)
TOTAL = _term("Total", "^(?:total|sum)(?: .{0,20})?$", "^(?:合计|总计|小计)")
REFERENCES = _term("References", "^(?:references|bibliography|works cited)$", "^参考文献$")
CITEKEY = _term(
    "Citekey", r"cite[ _-]?keys?|citation keys?|bib(?:tex)? ?keys?|^keys?$", "引用键|引文键|文献键|^键$"
)
QUEUE = _term(
    "Close-reading queue (深读队列)",
    "queue|(?:close|deep)[ -]read(?:ing|s)?|read(?:ing)? (?:list|order)|to read|read (?:next|first|closely)",
    "深读|精读|细读|深讀|精讀|队列",
)
INCLUDE = _term("include", "included?|inclusion|keep|kept|accept(?:ed)?", "纳入|納入|保留|入选")
EXCLUDE = _term(
    "exclude", "excluded?|exclusion|not included|drop(?:ped)?|reject(?:ed)?", "排除|剔除|[不未]予?[纳納]入"
)
DECISION = _term("Decision", "decision|verdict|screening|status", "决定|决策|结论|判定|筛选|状态")
REASON = _term("Reason", "reasons?|why|rationale|justification|notes?|comments?", "理由|原因|依据|说明|备注")
ROUTE = _term(
    "route",
    "numeric(?:al(?:ly)?)?|dimension(?:s|al(?:ly)?)?|units?|limit(?:s|ing)?|asymptotic|counter[ -]?examples?"
    "|literature|small[ -](?:parameter|angle)s?|perturbat(?:ion|ive)|uncertaint(?:y|ies)|error propagation"
    "|monte[ -]carlo|simulations?|special cases?",
    "蒙特卡[洛罗]|特例|数值|數值|量纲|量綱|极限|極限|反例|文献|文獻|小参数|小參數|不确定度|不確定度|误差传[递播]",
)
ANY_SECTION = (*SECTIONS.values(), CLAIMS, METHODS, LIMITATIONS, QUERY, QUEUE)
SOURCE_FIELDS = (
    _term("type", "type|kind|category|genre", "类型|類型|类别|种类"),
    _term("date", "date[ds]?|year|published|updated|accessed", "日期|时间|年份|時間"),
    _term(
        "credibility", "credib(?:ility|le)|reliability|trust(?:worthiness)?|confidence|quality", "可信|可靠"
    ),
    _term(
        "use", "use[sd]?|usage|purpose|relevance|role|why|takeaways?|findings?", "用途|用处|作用|结论|要点"
    ),
)
IDENTITY = _term(
    "Title",
    r"title|name|urls?|links?|source|authors?|year|venue|doi|paper|id|no\.?|^#$|^$",
    "标题|题目|名称|链接|网址|来源|作者|年份|期刊|序号|编号|论文",
)

TICK = re.compile("[✓✔✅✗✘❌×★●○]")
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:todo|tbd|tba|fixme|placeholder|lorem ipsum|x{3,}"
    r"|to be (?:written|done|added|filled|completed))\b"
    r"|n/?a\W*$|待(?:补|定|填|写|完善)|(?:略|暂无|无)\W*$)",
    re.IGNORECASE,
)
_NO_WORDS = re.compile(r"<[^\W\d][^<>:=]{0,120}>|\[-?@[^\]]*\]|@[\w:.-]+|https?://\S+")
_WORD = re.compile(rf"[^\W_{CJK}]+")
_CHARACTERS_A_WORD = 1.5


def weight(text: str) -> float:
    """How many different words the text has, apart from citations, links and a skeleton's placeholders."""
    if _PLACEHOLDER.match(text):
        return 0
    text = _NO_WORDS.sub(" ", text).lower()
    return len(set(_WORD.findall(text))) + count_cjk("".join(set(text))) / _CHARACTERS_A_WORD


def has_substance(text: str) -> bool:
    return weight(text) >= 3


def few(items: list[str], most: int = 8) -> str:
    """A list for a message."""
    shown = [item if len(item) <= 100 else f"{item[:99]}…" for item in items[:most]]
    return ", ".join(shown) + (f" and {len(items) - most} more" if len(items) > most else "")
