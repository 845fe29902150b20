"""What a shell command evidently does. Standard library only, because hooks import it.

This stops slips and short cuts. A command can always hide a write, so contracts are verified at close too.
"""

import glob
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from litloop.project.layout import Layout

_HERE_DOCUMENT = re.compile(r"<<-?\s*(['\"]?)(\w+)\1([^\n]*)\n(.*?)(?:\n\s*\2[ \t]*(?=\n|\Z)|\Z)", re.DOTALL)
_PUNCTUATION = "();<>|&\n"
_PRELUDE = re.compile(r"\w+=.*|sudo|env|command|exec|nohup|time|uv|uvx|run|then|else|do|[{!]", re.DOTALL)
_REMOVERS = {"rm", "rmdir", "unlink", "shred", "del", "remove-item"}
_WRITERS = {"tee", "touch", "truncate", "sponge", "set-content", "add-content", "out-file"}
_COPIERS = {"cp", "ln", "install", "rsync", "copy-item"}
_MOVERS = {"mv", "move-item"}
_SHELLS = {"sh", "bash", "zsh", "dash"}
_INTERPRETER = re.compile(r"python[\d.]*|node|ruby|perl")
_SCRIPT_WRITES = re.compile(
    r"""write_text|write_bytes|writeFile|appendFile|unlink|rmtree|os\.remove|open\(.*?['"](?:[wax]b?\+?|r\+)['"]"""
)
_SQL_WRITES = re.compile(
    r"\b(?:insert\s+into|update\s+\w+\s+set|delete\s+from|drop\s+table|alter\s+table)\b", re.I
)
_QUOTED_PATH = re.compile(r"""['"]([^'"\n]*[./][^'"\n]*)['"]""")


class Step:
    """One program of a command line."""

    def __init__(self, cwd: Path) -> None:
        self.cwd = cwd
        self.words: list[str] = []
        self.redirects: list[str] = []
        self.stdin = ""

    @property
    def program(self) -> str:
        return re.split(r"[/\\]", self.words[0])[-1].lower().removesuffix(".exe") if self.words else ""

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def litloop_arguments(self) -> list[str] | None:
        """None unless this runs litloop."""
        if self.program == "litloop":
            return self.words[1:]
        return self.words[3:] if self.words[1:3] == ["-m", "litloop"] else None


def steps(command: str, cwd: Path) -> list[Step]:
    found: list[Step] = []
    for step in _split(command, cwd):
        step.cwd = cwd
        if step.program in ("cd", "pushd") and step.operands:
            cwd = resolve(cwd, step.operands[0]) or cwd
        elif step.program in _SHELLS and (script := step.stdin or _inline_script(step)):
            found += steps(script, cwd)
        elif step.words or step.redirects:
            found.append(step)
    return found


def written_paths(step: Step) -> list[Path]:
    removed = _expand(step, _removed(step))
    changed = _expand(step, [*step.redirects, *_written(step)])
    return [*changed, *removed, *(path for folder in removed for path in _state_below(folder))]


def resolve(cwd: Path, name: str) -> Path | None:
    try:
        return (cwd / Path(name).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError):
        return None


def _split(command: str, cwd: Path) -> Iterator[Step]:
    bodies = iter([match[4] for match in _HERE_DOCUMENT.finditer(command)])
    tokens = iter(_tokens(_HERE_DOCUMENT.sub(r"<< \3", command).replace("\\\n", " ")))
    step = Step(cwd)
    for token in tokens:
        if not token or token.strip(_PUNCTUATION):
            if step.words or not _PRELUDE.fullmatch(token):
                step.words.append(token)
        elif token == "<<":
            step.stdin = next(bodies, "")
        elif ">" in token or token in ("<", "<<<"):
            # The 2 of `2>` is not an operand, and the 1 of `>&1` is not a file.
            step.words = step.words[:-1] if step.words[-1:] in (["1"], ["2"]) else step.words
            target = next(tokens, "")
            step.redirects += [target] * (">" in token and not token.endswith("&"))
        else:
            yield step
            step = Step(cwd)
    yield step


def _tokens(command: str) -> list[str]:
    lexer = shlex.shlex(re.sub(r"(?m)^\s*#.*", "", command), posix=True, punctuation_chars=_PUNCTUATION)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        return list(lexer)
    except ValueError:
        return command.split()


def _inline_script(step: Step) -> str:
    inline = any(re.fullmatch(r"-\w*c", word) for word in step.words)
    return step.operands[0] if inline and step.operands else ""


def _removed(step: Step) -> list[str]:
    if step.program in _MOVERS:
        return step.operands[:-1]
    if step.program == "git" and step.operands[:1] in (["rm"], ["mv"]):
        return step.operands[1:] * ("--cached" not in step.words)
    if step.program == "find" and "-delete" in step.words:
        return step.operands[:1] * ("-name" not in step.words or "loops" in step.words[1])
    return step.operands if step.program in _REMOVERS else []


def _written(step: Step) -> list[str]:
    program, operands = step.program, step.operands
    script = " ".join([*step.words[1:], step.stdin])
    if program in _COPIERS | _MOVERS and len(operands) > 1:
        *sources, target = operands
        into_folder = target.endswith("/") or (step.cwd / target).is_dir()
        return [f"{target}/{Path(source).name}" for source in sources] if into_folder else [target]
    if program in ("sed", "perl") and any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in step.words):
        return operands[1:]
    if program == "dd":
        return [word.removeprefix("of=") for word in operands if word.startswith("of=")]
    if program == "sqlite3" and _SQL_WRITES.search(script):
        return operands[:1]
    if _INTERPRETER.fullmatch(program) and step.litloop_arguments is None:
        writing = (line for line in re.split(r"[;\n]", script) if _SCRIPT_WRITES.search(line))
        return [path for line in writing for path in _QUOTED_PATH.findall(line)[:1]]
    return operands if program in _WRITERS else []


def _expand(step: Step, names: list[str]) -> list[Path]:
    files = [name for name in names if name and "\0" not in name and not name.startswith("/dev/")]
    matches = (match for name in files for match in glob.glob(name, root_dir=step.cwd) or [name])  # noqa: PTH207
    return [path for match in matches if (path := resolve(step.cwd, match))]


def _state_below(folder: Path) -> list[Path]:
    """What goes with a folder of a project. Removing a whole project is the user's own affair."""
    layout = Layout.find(folder.parent)
    state = (layout.study, layout.ledger, layout.bibliography, *layout.surveys.glob("*/survey.json"))
    return [path for path in state if path.is_relative_to(folder) and path.exists()]
