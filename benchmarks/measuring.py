"""Time and peak memory of a whole command.

A child inherits its parent's peak memory, so this file runs as a small process between the two.
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Mapping
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    output: str


def measure(*command: object, environment: Mapping[str, str] | None = None) -> Cost:
    """Exit code 1 passes: it means that some files could not be read."""
    between = [sys.executable, "-I", __file__, *map(str, command)]
    ended = subprocess.run(between, env=environment, capture_output=True, encoding="utf-8", check=True)
    code, *cost = json.loads(ended.stdout)
    if code not in (0, 1) or (code and "Traceback" in ended.stderr):
        sys.exit(f"{' '.join(between[3:])} failed:\n{ended.stderr[-3000:]}")
    return Cost(*cost)


def main() -> None:
    started = time.perf_counter()
    ended = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, encoding="utf-8", check=False)
    seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([ended.returncode, seconds, usage.ru_utime + usage.ru_stime, megabytes, ended.stdout]))


if __name__ == "__main__":
    main()
