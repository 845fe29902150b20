"""Strike commands at seeded random steps, and see that each project opens and reaches the same end."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.faults.processes import FAULTS
from tests.faults.scenarios import SCENARIOS, disturbed, points, undisturbed


def problem(name: str, fault: str, at: int, expected: object) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            outcome = disturbed(SCENARIOS[name], Path(folder), fault, at)
        except (AssertionError, ValueError) as error:
            return f"{error!r:.600}"
    return None if outcome == expected else f"ended with {outcome}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fault", choices=FAULTS, action="append", help="default: kill")
    parser.add_argument("--command", choices=SCENARIOS, action="append", help="default: all")
    parser.add_argument("--points", type=int, default=60, help="for each command, or all if it has fewer")
    parser.add_argument("--seed", type=int, default=1)
    arguments, failures = parser.parse_args(), 0
    for name in arguments.command or SCENARIOS:
        with tempfile.TemporaryDirectory() as folder:
            steps, expected = undisturbed(SCENARIOS[name], Path(folder))
        chosen = points(steps, arguments.points, arguments.seed)
        for fault in arguments.fault or ["kill"]:
            survived = 0
            for at in chosen:
                if found := problem(name, fault, at, expected):
                    print(f"  step {at}, before {steps[at]}: {found}", flush=True)
                survived += not found
            print(
                f"{name}, {fault}: survived {survived} of {len(chosen)} points ({len(steps)} steps)",
                flush=True,
            )
            failures += len(chosen) - survived
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
