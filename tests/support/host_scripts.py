"""Scripts that every host must carry out alike."""

import json

from tests.support.lichens import DROUGHT, GROWTH, report, research
from tests.support.model_server import Say, call

NOTE = "outputs/note.md"
TEXT = "# Plan\n\nWe will measure the sunny plots next, since the shaded ones are done.\n"
ADVICE = [f"1. {GROWTH}\n   Reference: “Lichens”,  as I recall.", f"As I said.\n\n1. {DROUGHT}"]


def the_loop(root):
    (path,) = (root / "research/loops").glob("*.json")
    return path, json.loads(path.read_text(encoding="utf-8"))


def nudged_refused_closed(root, write):
    """`write(path, text)` is a call of the host's own tool."""

    def script():
        assert "is not closed (reminder 1 of 3)" in (yield Say("That is all."))
        assert NOTE in (yield call("loop_close"))
        assert "is project state" in (yield write(the_loop(root)[0], "{}"))
        assert the_loop(root)[1]["status"] == "running"
        yield write(root / NOTE, TEXT)
        assert "closed" in (yield call("loop_close"))

    return script


def parsing(script):
    """Lets a script for our own runner, which is sent parsed replies, run in a host."""
    reply = None
    try:
        while True:
            reply = (yield script.send(reply)).json
    except StopIteration as end:
        return end.value


def reported():
    """From any phase after a consultation to a published report."""
    key, quote = yield from parsing(research())
    yield call("pipeline_override", phase="REPORT", reason="The library is small.")
    return (yield call("submit_report", markdown=report(key, quote)))
