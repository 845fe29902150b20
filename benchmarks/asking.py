"""Start-up, a first question over a new library, and miners side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.data import data
from tests.support.lichens import QUESTION, honest, write_library
from tests.support.model_server import ModelServer, Say, call

LITLOOP = Path(sys.executable).with_name("litloop")


def seconds(*command: object, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), env=os.environ | environment, check=True, capture_output=True)
    return time.perf_counter() - start


def first_question(scratch: Path) -> float:
    """With the embedding model on disk, and no abstract embedded or indexed yet."""
    question = "Does diffusion tensor MRI show white matter development in newborns?"
    library, home = data("scifact/library.json"), str(scratch / "home")
    options = ["--library", library, "--root", scratch, "--model", "none"]
    return seconds(LITLOOP, "ask", question, *options, LITLOOP_HOME=home)


def mining(scratch: Path, miners: int) -> float:
    """From the call of `delegate` to its result, with 1 s of latency on each model call."""
    marks = []

    def miner(task: str):
        yield call("search", queries=[task])
        yield call("search", queries=[f"{task} growth"])
        yield Say("Done.")

    def agent():
        marks.append(time.perf_counter())
        yield call("delegate", tasks=["granite", "limestone", "moss", "drought"][:miners])
        marks.append(time.perf_counter() - server.latency)
        server.latency = 0
        yield from honest()

    with ModelServer(agent, miner=miner) as server:
        server.latency = 1
        library = write_library(scratch / "papers")
        options = ["--library", library, "--root", scratch]
        seconds(LITLOOP, "ask", QUESTION, *options, LITLOOP_EMBEDDER="none", **server.environment)
    return marks[1] - marks[0]


def main() -> None:
    help_time = statistics.median(seconds(LITLOOP, "--help") for _ in range(9))
    print(f"litloop --help: {help_time:.3f} s (target: at most 0.25 s)")
    with tempfile.TemporaryDirectory() as folder:
        times = [first_question(Path(folder, f"question-{attempt}")) for attempt in range(3)]
        median = statistics.median(times)
        print(f"first question over 5,183 new abstracts: {median:.1f} s (target: at most 15 s)")
        one, four = (mining(Path(folder, f"miners-{count}"), count) for count in (1, 4))
        print(f"one miner {one:.2f} s, four {four:.2f} s: {four / one:.2f} times (target: at most 1.5)")


if __name__ == "__main__":
    main()
