"""What every command shares: the common options, and printing a result."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cyclopts import Parameter

from litloop.project.files import write_atomically
from litloop.project.project import Project
from litloop.project.settings import load_settings

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@Parameter(name="*", group="Common options")
@dataclass(frozen=True)
class Common:
    root: Path | None = None
    """The project folder. Default: the nearest project at or above the working folder."""
    json: bool = False
    """Print one JSON value on stdout."""
    offline: bool = False
    """Use no scholarly service and download nothing."""

    def project(self, **flags: Any) -> Project:
        """Open the project. `flags` override settings; None means not given."""
        return Project(self.root, load_settings(offline=self.offline or None, **flags))

    def show(self, data: Any, text: str, out: Path | None = None) -> None:
        """Print the result for scripts or for people. `out` also gets the JSON."""
        if out:
            write_atomically(out, as_json(data) + "\n")
        print(as_json(data) if self.json else printable(text))


def as_json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2)


def printable(text: str) -> str:
    """Without control characters, so that a title cannot drive the terminal."""
    return _CONTROL.sub("", text)
