"""The words that code puts into a report, in the language of the question."""
# ruff: noqa: E501

from dataclasses import dataclass

from litloop.works.script import count_cjk, mostly_cjk

_CHINESE = {
    "Complete": "完整报告",
    "Partial report": "部分报告",
    "{cited} cited sentences, {faults} faults, {warnings} warnings.": "{cited} 句带引用，{faults} 处错误，{warnings} 处警告。",
    "{verified} of {claims} claims verified.": "{claims} 条论断中 {verified} 条已查证。",
    "Quotes and numbers were checked by code, and support by {judge}.": "引文与数字由代码核对，是否支持由 {judge} 判定。",
    "Quotes and numbers were checked by code. No judge was set, so support is unknown.": "引文与数字由代码核对。未设置判定模型，是否支持未知。",
    "Sentences without a citation are the model's own reasoning.": "不带引用的句子是模型自己的推理。",
    "This is an evidence brief, not a synthesis: the best passages, verbatim, by paper.": "这是证据摘录，不是综述：按论文列出最相关的原文段落。",
    "Nothing relevant was found.": "未找到相关内容。",
    "No source could be searched, so nothing is known about what exists.": "所有来源均无法检索，因此无法判断是否存在相关文献。",
    "No search was run.": "没有执行任何检索。",
    "No claim was verified.": "没有任何论断通过查证。",
    "Faults remain; each is marked where it stands.": "仍有错误，均已在原处标出。",
    "The report cites nothing.": "报告没有引用任何文献。",
    "The run ended early: {reason}.": "运行提前结束：{reason}。",
    "Claims": "论断",
    "confidence {level}": "置信度{level}",
    "high": "高",
    "medium": "中",
    "low": "低",
    "verified": "已查证",
    "unverified: it lacks {missing}": "未查证：缺少{missing}",
    "a located quote": "已定位的引文",
    "a theory note": "理论分析",
    "a new search against it": "反向检索",
    "For": "支持",
    "Against": "反对",
    "Theory (the model's reasoning)": "理论分析（模型推理）",
    "Evidence": "证据",
    "p. {page}": "第 {page} 页",
    "abstract only": "仅摘要",
    "full text": "全文",
    "supported": "支持",
    "contradicted": "矛盾",
    "unsupported": "未获支持",
    "unknown": "未判定",
    "Searches": "检索记录",
    "Date": "日期",
    "Source": "来源",
    "Query": "检索式",
    "Hits": "命中",
    "Fetched": "获取",
    "against {claim}": "反向检索 {claim}",
    "Unavailable": "未能获得的内容",
    "{source} gave no answer to {count} of {total} requests ({status}).": "{source}：{total} 次请求中 {count} 次没有结果（{status}）。",
    "Only the abstract was seen of: {works}.": "以下文献只看到摘要：{works}。",
    "Could not be read: {files}.": "无法读取：{files}。",
    "Cost": "用量",
    "{model}: {requests} requests, {tokens} tokens, {cost}.": "{model}：{requests} 次请求，{tokens} 个 token，{cost}。",
    "price unknown": "价格未知",
    "litloop made no model call.": "litloop 没有调用模型。",
    "References": "参考文献",
    "Retracted": "已撤稿",
    "The advisor": "科学顾问",
    "Loops run: {count}.": "共进行 {count} 轮。",
    "The advisor answers from memory. Its statements and references are never evidence.": "顾问凭记忆作答，其陈述和参考文献都不是证据。",
    "The advisor was unavailable: {reason}": "科学顾问不可用：{reason}",
    "Loop {number}": "第 {number} 轮",
    "Asked": "提问",
    "confirmed": "证实",
    "refuted": "驳斥",
    "not found": "未找到",
    "not checked": "未查证",
    "answered": "已回答",
    "open": "未解决",
    "Searched": "已检索",
    "The judge did not see this verdict in the quotes.": "判定模型未能从引文中得出这一结论。",
    "The advisor's reference matches no work that was found, and may be invented.": "顾问给出的参考文献与找到的文献均不符，可能是虚构的。",
    "What the literature corrected": "文献纠正了什么",
    "Overrides": "流程越级",
    "Loop {loop}, from {left} to {entered}: {reason}": "第 {loop} 轮，从 {left} 到 {entered}：{reason}",
}


@dataclass(frozen=True)
class Wording:
    """Call it with the English phrase."""

    chinese: bool

    @classmethod
    def for_question(cls, question: str) -> "Wording":
        return cls(mostly_cjk(question) or count_cjk(question) >= 6)

    def __call__(self, phrase: str, /, **values: object) -> str:
        return (_CHINESE[phrase] if self.chinese else phrase).format(**values)
