"""Where a host lives, and how it starts litloop."""

import os
import shlex
import sys
from pathlib import Path


def python_module(module: str, *arguments: str) -> list[str]:
    """By this interpreter, which may not be on a host's PATH. -P keeps a project off the import path."""
    return [sys.executable, "-P", "-m", module, *arguments]


def hook_line(host: str) -> str:
    return shlex.join(python_module("litloop", "hook", "--host", host))


def host_home(variable: str, default: str) -> Path:
    """Where a host keeps the user's settings."""
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()
