"""How much longer than a bare interpreter `litloop hook` takes, run as a host runs it."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from litloop.hosts.launching import python_module

ROUNDS = 30
TARGET_MS = 60

BARE = [sys.executable, "-P", "-c", "pass"]
HOOK = python_module("litloop", "hook", "--host", "claude")
SHELL = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "make test > log"}}
IDLE_EVENTS = {
    "a prompt": {"hook_event_name": "UserPromptSubmit", "prompt": "Hello"},
    "a shell command": SHELL,
    "a denied write": SHELL | {"tool_input": {"command": "rm research/study.json"}},
    "stopping": {"hook_event_name": "Stop"},
}


def milliseconds(command: list[str], event: dict[str, object], root: Path) -> float:
    # An installed package has its bytecode cached, whatever this environment says.
    environment = os.environ | {
        "LITLOOP_HOME": str(root / "home"),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(root / "bytecode"),
    }
    given = json.dumps(event | {"session_id": "one", "cwd": str(root)}).encode()
    start = time.perf_counter()
    subprocess.run(command, input=given, env=environment, cwd=root, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - start) * 1000


def overhead(event: dict[str, object], root: Path, rounds: int) -> float:
    milliseconds(HOOK, event, root)
    return statistics.median(
        milliseconds(HOOK, event, root) - milliseconds(BARE, event, root) for _ in range(rounds)
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        milliseconds(python_module("litloop", "study-init", "Lichens"), {}, root)
        for name, event in IDLE_EVENTS.items():
            print(f"nothing open, {name}: +{overhead(event, root, ROUNDS):.0f} ms (target {TARGET_MS})")
        milliseconds(HOOK, {"hook_event_name": "UserPromptSubmit", "prompt": "/litloop:review"}, root)
        print(f"a loop open, a shell command: +{overhead(SHELL, root, 5):.0f} ms (no target)")


if __name__ == "__main__":
    main()
