"""Finding and running pandoc."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from litloop.errors import InputError

_OLDEST = (2, 17)
_SECONDS = 300
_GET_PANDOC = (
    "Install it with `apt install pandoc`, `brew install pandoc` or `winget install JohnMacFarlane.Pandoc`, "
    "or from https://pandoc.org/installing.html. `--to html` needs nothing."
)
GET_TEX = (
    "Install it with `apt install texlive-xetex texlive-fonts-recommended lmodern`, "
    "`brew install --cask mactex-no-gui` or MiKTeX. Or export `--to html` and print the page."
)


@dataclass(frozen=True)
class Output:
    text: str
    notes: str
    """What pandoc said on stderr."""


class Pandoc:
    """It works in `folder`, which is empty, so that no file of the user's is read by accident."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (program := shutil.which("pandoc")):
            raise InputError(f"Word, LaTeX and PDF need pandoc, which was not found. {_GET_PANDOC}")
        self._program = Path(program).absolute()
        version = tuple(map(int, re.findall(r"\d+", self.run("--version").text)[:2]))
        if version < _OLDEST:
            raise InputError(f"litloop needs pandoc {'.'.join(map(str, _OLDEST))} or later. {_GET_PANDOC}")

    def run(self, *arguments: str, text: str = "") -> Output:
        try:
            done = subprocess.run(
                [self._program, *arguments],
                input=text.encode(errors="replace"),
                capture_output=True,
                cwd=self.folder,
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise InputError(f"pandoc did not finish in {_SECONDS} s. Export the text in parts.") from error
        output = Output(done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))
        if done.returncode:
            cause = " ".join(output.notes.split())[-400:]
            advice = f" The TeX installation is incomplete. {GET_TEX}" if ".sty' not found" in cause else ""
            raise InputError(f"pandoc failed: {cause}{advice}")
        return output


def require_xelatex() -> None:
    if not shutil.which("xelatex"):
        raise InputError(f"PDF needs XeLaTeX, which was not found. {GET_TEX}")
