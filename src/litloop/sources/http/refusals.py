"""From an error reply to an outcome that gives the service's own reason and the fix."""

import json
import re
from collections.abc import Callable

from litloop.sources.http.network import Reply
from litloop.sources.results import SourceError

_REASON_FIELDS = ("statusText", "error-message", "message", "error", "detail", "title")
_REASON_ELEMENT = re.compile(r"<(ERROR|summary|statusText|title)>([^<]+)</\1>")
_LONGEST_REASON = 200


def failure_of(
    reply: Reply, title: str, name: str, key_setting: str, scrub: Callable[[str], str]
) -> SourceError:
    reason = " ".join(scrub(_reason(reply)).split())[:_LONGEST_REASON].rstrip(".")
    said = f"{title} answered {reply.status}{f' ({reason})' if reason else ''}."
    if reply.status in (401, 403):
        fix = f" Check your access, and the key: `litloop config set {key_setting}`." if key_setting else ""
        return SourceError("not_entitled", said + fix)
    if reply.status in (402, 432, 433):
        return SourceError("out_of_budget", f"{said} The account is out of credit.")
    if reply.status in (406, 408, 429) or reply.status >= 500:
        return SourceError("unreachable", f"{said} It is overloaded or down; try again later.")
    if reply.status in (404, 405, 407, 410) or reply.status < 400:
        return SourceError("unreachable", f"{said} Check the setting {name}_url and any proxy.")
    fix = "Split the query into shorter ones." if reply.status in (413, 414, 431) else "Correct the query."
    return SourceError("rejected", f"{said} {fix}")


def _reason(reply: Reply) -> str:
    text = reply.body[:100_000].decode(errors="replace")
    try:
        reason = _reason_in(json.loads(text))
    except (ValueError, RecursionError):
        elements: dict[str, str] = dict(_REASON_ELEMENT.findall(text))
        named = next(
            (elements[tag] for tag in ("ERROR", "summary", "statusText", "title") if tag in elements), ""
        )
        reason = named if text.lstrip().startswith("<") else text
    return reason or reply.headers.get("x-els-status", "")


def _reason_in(data: object) -> str:
    if isinstance(data, dict):
        texts = [data[name] for name in _REASON_FIELDS if isinstance(data.get(name), str)]
        return str(texts[0]) if texts else _reason_in(list(data.values()))
    return next(filter(None, map(_reason_in, data)), "") if isinstance(data, list) else ""
