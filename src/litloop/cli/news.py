"""How an update is shown to people."""

import shlex
from collections.abc import Iterator, Sequence

from litloop.cli.found import describe_work
from litloop.workflows.updates.looking import Gap
from litloop.workflows.updates.result import AffectedSentence, Cause, Change, News, NewWork, Update

_MOST_SHOWN = 20
_EVENTS = {
    "new": "is new",
    "retraction": "was retracted",
    "concern": "has an expression of concern",
    "correction": "was corrected",
    "published": "has been published",
}


def describe_update(update: Update, *, looked: bool) -> str:
    blocks = [f"Update of {update.report}", *_news(update.news)]
    unsearched = any(gap.source != "model" for gap in update.gaps)
    if looked and not update.news:
        blocks.append("Whether anything is new is not known." if unsearched else "Nothing new.")
    if update.pending:
        blocks += ["Found earlier, and still open:", *_news(update.pending)]
    elif not looked:
        blocks.append("Nothing is open. No source was asked.")
    if update.diff:
        blocks.append(f"{'Applied' if update.applied else 'Proposed'} revision:\n{update.diff.rstrip()}")
    if update.gaps:
        blocks.append("\n".join(["Incomplete. Run the update again for:", *_gaps(update.gaps)]))
    return "\n\n".join(filter(None, [*blocks, "\n".join([*update.notes, *_next_steps(update)])]))


def _news(news: News) -> Iterator[str]:
    if news.changed_works:
        entries = (
            "\n    ".join([describe_work(entry.work), *map(_change, entry.changes), _lines(entry.lines)])
            for entry in news.changed_works
        )
        yield "\n".join([f"Changed works ({len(news.changed_works)})", *entries])
    if works := news.new_works:
        shown = [entry for place, entry in enumerate(works) if entry.lines or place < _MOST_SHOWN]
        rest = [f"And {len(works) - len(shown):,} more that match no sentence; --json lists them."]
        yield "\n".join([f"New works ({len(works):,})", *map(_new_work, shown), *rest * (shown != works)])
    if sentences := news.affected_sentences:
        yield "\n".join([f"Sentences that may be affected ({len(sentences)})", *map(_sentence, sentences)])


def _change(change: Change) -> str:
    details = ", ".join(filter(None, [change.date, change.doi]))
    return f"It {_EVENTS[change.kind]}" + (f" ({details})." if details else ".")


def _new_work(entry: NewWork) -> str:
    ways = [f"Found by “{query}”." for query in entry.queries[:1]]
    ways += [f"Cites {', '.join(entry.cites)}."] * bool(entry.cites)
    return f"{describe_work(entry.work)}\n    {' '.join([*ways, _lines(entry.lines)])}"


def _lines(lines: Sequence[int]) -> str:
    numbers = ", ".join(map(str, lines))
    return f"See line{'s' * (len(lines) > 1)} {numbers}." if lines else "It matches no sentence."


def _sentence(sentence: AffectedSentence) -> str:
    lines = [f"line {sentence.line}: {sentence.text}", *map(_cause, sentence.causes), sentence.remark]
    return "\n    ".join(filter(None, lines))


def _cause(cause: Cause) -> str:
    verb = "contradicts it" if cause.contradicts else _EVENTS[cause.kind]
    page = f" (p. {cause.page})" if cause.page else ""
    return f"{cause.citekey} {verb}" + (f": “{cause.passage}”{page}" if cause.passage else ".")


def _gaps(gaps: Sequence[Gap]) -> Iterator[str]:
    """One line for each cause, however many requests it stopped."""
    for source, status in dict.fromkeys((gap.source, gap.status) for gap in gaps):
        alike = [gap for gap in gaps if (gap.source, gap.status) == (source, status)]
        first, *others = dict.fromkeys(gap.what for gap in alike)
        yield f"  {first}{f', and {len(others)} more' if others else ''} ({source}). {alike[0].detail}"


def _next_steps(update: Update) -> Iterator[str]:
    again = f"litloop update {shlex.quote(update.id)} --pending"
    if update.dismissed:
        yield "All of this is now closed."
    elif update.diff and not update.applied:
        yield f"The report is unchanged. To apply the revision: {again} --apply"
    elif (update.news or update.pending) and not update.applied:
        yield f"The report is unchanged. Once you have dealt with all this: {again} --dismiss"
