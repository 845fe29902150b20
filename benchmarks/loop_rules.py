"""Break each key rule of the loops once, in a copy of the tree, and see whether a test fails.

Words on the command line choose the rules whose names contain them.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from benchmarks.data import DATA

REPOSITORY = Path(__file__).parents[1]
BREAKS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def run_tests(copy: Path, selection: str) -> int:
    """Pytest's exit code: 0 if the tests pass, and 1 if one fails."""
    environment = os.environ | {"PYTHONPATH": str(copy / "src"), "LITLOOP_TEST_DATA": str(DATA)}
    command = [sys.executable, "-m", "pytest", "tests/loops", "-x", "-k", selection]
    return subprocess.run(command, cwd=copy, env=environment, capture_output=True, check=False).returncode


def outcome(copy: Path, module: str, old: str, new: str, selection: str) -> str:
    path = copy / "src/litloop/workflows" / module
    source = path.read_text(encoding="utf-8")
    if source.count(old) != 1:
        return "outdated"
    # Bytecode is cached by size and second, which two versions of a file may share.
    shutil.rmtree(path.with_name("__pycache__"), ignore_errors=True)
    path.write_text(source.replace(old, new), encoding="utf-8")
    code = run_tests(copy, selection)
    path.write_text(source, encoding="utf-8")
    shutil.rmtree(path.with_name("__pycache__"), ignore_errors=True)
    return {0: "SURVIVED", 1: "caught"}.get(code, "no test ran")


def main() -> int:
    chosen = {
        rule: (module, *change)
        for module, rules in BREAKS.items()
        for rule, change in rules.items()
        if any(words in rule for words in sys.argv[1:] or [""])
    }
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        for folder in ("src", "tests", "benchmarks"):
            shutil.copytree(REPOSITORY / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(REPOSITORY / "pyproject.toml", copy)
        if run_tests(copy, " or ".join(f"({change[-1]})" for change in chosen.values())):
            sys.exit("The tests do not pass with every rule intact, so a failure would show nothing.")
        caught = 0
        for rule, change in chosen.items():
            result = outcome(copy, *change)
            caught += result == "caught"
            print(f"{result:<9} {rule}", flush=True)
    print(f"{caught} of {len(chosen)} breaks caught")
    return int(caught < len(chosen))


if __name__ == "__main__":
    sys.exit(main())
