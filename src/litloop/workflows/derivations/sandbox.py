"""Running a script without the user's secrets, under limits, and inside bubblewrap where that works."""

import asyncio
import json
import marshal
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from litloop.workflows.derivations.checks import Instrumented

SECONDS = 60
MEMORY = 2 << 30
_START_SECONDS = 20
_FILE_SIZE = 64 << 20
_OUTPUT_KEPT = 100_000

_HARNESS = Path(__file__).with_name("harness.py")
_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/nix/store")
_ISOLATION = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev")


@dataclass(frozen=True)
class Execution:
    exit_code: int | None
    """None when it ran out of time."""
    output: str
    passed: set[int]
    failed: set[int]
    """The lines of the checks that held, and of the assertions that did not."""
    confined: bool


@cache
def bubblewrap() -> str | None:
    """The program, if it is installed and this system lets it make namespaces."""
    if not (program := shutil.which("bwrap")):
        return None
    trial = [program, *_ISOLATION, *_visible([]), sys.executable, "-ISc", ""]
    try:
        subprocess.run(
            trial, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=_START_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return program


async def execute(script: Instrumented, folder: Path, data: Path) -> Execution:
    """Run in `folder`. Under bubblewrap it writes only there, and reads no file of the user's but `data`."""
    with tempfile.TemporaryDirectory(prefix="litloop-derive-", ignore_cleanup_errors=True) as name:
        exchange = Path(name).resolve()
        limits = {"memory": MEMORY, "file_size": _FILE_SIZE, "seconds": SECONDS + 5}
        job = {"hook": script.hook, "limits": limits, "libraries": _libraries()}
        (exchange / "job.json").write_text(json.dumps(job), encoding="utf-8")
        (exchange / "code").write_bytes(marshal.dumps(script.code))
        command = [sys.executable, "-IBu", "-Xutf8", str(_HARNESS), str(exchange)]
        if program := bubblewrap():
            writable = [part for path in (folder, exchange) for part in ("--bind", str(path), str(path))]
            mounts = ["--tmpfs", "/tmp", *_visible([data, _HARNESS]), *writable]
            command = [program, *_ISOLATION, *mounts, "--chdir", str(folder), *command]
        # Both are opened before the script runs, so that it cannot swap them for links to other files.
        with tempfile.TemporaryFile() as output, (exchange / "tally").open("w+b") as tally:
            exit_code = await _run(command, folder, exchange, output.fileno())
            output.seek(max(0, output.seek(0, os.SEEK_END) - _OUTPUT_KEPT))
            printed, marks = output.read().decode(errors="replace"), tally.read().splitlines()
    return Execution(
        exit_code,
        printed,
        passed={line for line in script.checks if b"passed %d" % line in marks},
        failed={line for line in script.assertions if b"failed %d" % line in marks},
        confined=bool(program),
    )


async def _run(command: list[str], folder: Path, home: Path, output: int) -> int | None:
    process = await asyncio.create_subprocess_exec(
        *command,
        cwd=folder,
        env=_environment(home),
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    try:
        return await asyncio.wait_for(process.wait(), SECONDS)
    except TimeoutError:
        return None
    finally:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        await process.wait()


def _environment(home: Path) -> dict[str, str]:
    """Built from nothing, so that no key can be in it."""
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    scratch = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home))
    # Each thread of a linear-algebra library reserves memory that would count against the limit.
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    return needed | scratch | threads | {"PATH": os.defpath, "MPLBACKEND": "Agg"}


def _libraries() -> list[str]:
    return [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]


def _visible(extra: list[Path]) -> list[str]:
    python = (sys.base_prefix, sys.prefix, Path(sys.executable).resolve().parents[1], *_libraries())
    # A virtual environment reaches its interpreter through a link that may name another path to it.
    linked = [Path(sys.executable).readlink().parent.parent] if Path(sys.executable).is_symlink() else []
    paths = (Path(str(path)) for path in (*_SYSTEM, *python, *linked, *extra))
    kept = dict.fromkeys(str(path) for path in paths if path.is_absolute() and path != path.parent)
    return [part for path in kept for part in ("--ro-bind-try", path, path)]
