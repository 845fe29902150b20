"""The process in which a derivation runs. It is started as a script, and needs only the standard library."""

import json
import marshal
import sys
import traceback
import types
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

Value = TypeVar("Value")


def _limit(memory: int, file_size: int, seconds: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_FSIZE: file_size, resource.RLIMIT_CPU: seconds}
    for kind, most in limits.items():
        # macOS refuses a limit on memory, and the user's own limit may be lower already.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))


def main(exchange: Path) -> None:
    job = json.loads((exchange / "job.json").read_text(encoding="utf-8"))
    code = marshal.loads((exchange / "code").read_bytes())
    seen: set[str] = set()

    def tally(line: int, value: Value, wanted: bool | None) -> Value:
        """`wanted` is the truth value with which the check passes; None means that it has passed."""
        mark = f"{'passed' if wanted is None or bool(value) == wanted else 'failed'} {line}\n"
        if mark not in seen:
            seen.add(mark)
            with (exchange / "tally").open("a", encoding="utf-8") as file:
                file.write(mark)
        return value

    _limit(**job["limits"])
    script = types.ModuleType("__main__")
    vars(script).update({"__file__": code.co_filename, job["hook"]: tally})
    sys.modules["harness"], sys.modules["__main__"] = sys.modules["__main__"], script
    sys.argv, sys.path = [code.co_filename], [str(Path.cwd()), *sys.path, *job["libraries"]]
    try:
        exec(code, vars(script))
    except Exception as error:  # noqa: BLE001
        # Without this file's own frame, which would only distract.
        traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        sys.exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
