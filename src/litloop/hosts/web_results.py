"""What a host's own web tools searched for and read, as entries for the search log."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from litloop.project.ledger.searches import Search, SourceOutcome

_URL = re.compile(r"""https?://(?:[^\s<>"()\]]|\([^\s()]*\))+""")


def searches_of(arguments: Mapping[str, Any], result: Any) -> list[Search]:
    if isinstance(url := arguments.get("url"), str):
        return [_page(url, result if isinstance(result, dict) else {})]
    # Beside its list of sources, a reply may hold a model's summary, whose links nobody has seen.
    found = _URL.findall(result) if isinstance(result, str) else _listed_urls(result)
    urls = list(dict.fromkeys(found))
    outcome = SourceOutcome(status="ok" if urls else "empty", fetched=len(urls))
    asked = arguments.get("queries") or [arguments.get("query")]
    return [
        Search(kind="web", query=query, urls=urls, sources={"host": outcome})
        for query in (asked if isinstance(asked, list) else [asked])
        if isinstance(query, str)
    ]


def _page(url: str, result: Mapping[str, Any]) -> Search:
    status = result.get("code") or result.get("statusCode") or 200
    if status not in range(200, 300):
        refusal = SourceOutcome(status="rejected", detail=f"HTTP {status}")
        return Search(kind="page", query=url, sources={"host": refusal})
    urls = list(dict.fromkeys([url, *_listed_urls(result)]))
    return Search(kind="page", query=url, urls=urls, sources={"host": SourceOutcome(status="ok", fetched=1)})


def _listed_urls(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(url := value.get("url"), str):
            yield url
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _listed_urls(item)
