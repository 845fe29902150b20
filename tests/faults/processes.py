"""Running `litloop` in a process of its own, and letting a fault strike it at a chosen step.

A step begins or commits a transaction, or writes or replaces a file. Counting steps, unlike waiting, finds
the narrow gaps between them, and the same ones on every machine. Processes are forked from a server that
has the imports done.
"""

import ctypes
import json
import multiprocessing
import os
import pkgutil
import resource
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import litloop
from litloop.cli.main import main

FAULTS = {
    "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "interrupt": lambda: os.kill(os.getpid(), signal.SIGINT),
    # From here on every write to a file fails, in SQLite and tantivy too.
    "full disk": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
}
_PATIENCE_SECONDS = 120
_UNUSED = ("litloop.__main__", "litloop.hosts", "litloop.cli.chat", "litloop.cli.commands.")
_SLOW_IMPORTS = [
    "pytest",
    "openai.resources.chat",
    "pydantic_ai.models.openai",
    "genai_prices.data",
    "pypdfium2",
]

_forks = multiprocessing.get_context("forkserver")
_modules = (module.name for module in pkgutil.walk_packages(litloop.__path__, "litloop."))
_forks.set_forkserver_preload([*(name for name in _modules if not name.startswith(_UNUSED)), *_SLOW_IMPORTS])


@dataclass
class Ended:
    code: int
    """Negative for a signal."""
    out: str
    err: str
    steps: list[str]

    @property
    def json(self):
        return json.loads(self.out)


def run(*arguments, fault=None, at=None, environment=None):
    """`fault` strikes just before step number `at`."""
    pipes = [_forks.Pipe(duplex=False) for _ in range(3)]
    job = ([*map(str, arguments)], {**os.environ, **(environment or {})}, fault, at)
    process = _forks.Process(target=_child, args=(*job, *(writer for _, writer in pipes)))
    process.start()
    for _, writer in pipes:
        writer.close()
    with ThreadPoolExecutor(len(pipes)) as readers:
        texts = readers.map(_read, (reader for reader, _ in pipes))
        process.join(_PATIENCE_SECONDS)
        if hung := process.is_alive():
            process.kill()
        out, err, steps = texts
    assert not hung, f"{arguments} hung: {err}"
    return Ended(process.exitcode, out, err, steps.splitlines())


def together(*commands, **options):
    with ThreadPoolExecutor(len(commands)) as starters:
        return list(starters.map(lambda command: run(*command, **options), commands))


def _read(pipe):
    with pipe, open(pipe.fileno(), encoding="utf-8", closefd=False) as stream:
        return stream.read()


def _child(arguments, environment, fault, at, out, err, journal):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(out.fileno(), 1)
    os.dup2(err.fileno(), 2)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1, closefd=False) for number in (1, 2))
    sys.dont_write_bytecode = True
    _obey_permissions()
    taken = 0

    def step(what):
        nonlocal taken
        if taken == at:
            FAULTS[fault]()
        taken += 1
        os.write(journal.fileno(), f"{what}\n".encode())

    _watch_files(step)
    _watch_databases(step)
    sys.exit(main(arguments))


def _obey_permissions():
    """Root gives up its capabilities, so that a read-only folder is read-only for it too."""
    if os.geteuid() == 0 and sys.platform == "linux":
        version_3, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_3, none) == 0


def _watch_files(step):
    def hook(event, details):
        opens_to_write = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if opens_to_write:
            step(f"write {Path(str(details[0])).name}")
        elif event == "os.rename":
            step(f"replace {Path(details[1]).name}")

    sys.addaudithook(hook)


def _watch_databases(step):
    connect = sqlite3.connect

    def trace(sql):
        if sql.strip().startswith(("BEGIN", "COMMIT")):
            step(sql.strip())

    def traced(path, *arguments, **options):
        connection = connect(path, *arguments, **options)
        if path != ":memory:":
            connection.set_trace_callback(trace)
        return connection

    sqlite3.connect = traced
