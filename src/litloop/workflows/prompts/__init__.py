"""Prompts and skills, which are Markdown files in this package."""

import shlex
from pathlib import Path
from string import Template

from litloop.errors import InputError
from litloop.project.project import Project

_PROMPTS = Path(__file__).parent
SKILLS = _PROMPTS.with_name("skills")


def prompt(name: str, /, **values: object) -> str:
    """`<name>.md` with its `$placeholders` filled. The values themselves are never expanded."""
    template = (_PROMPTS / f"{name}.md").read_text(encoding="utf-8")
    return Template(template).substitute(values).strip()


def outside_prompt(briefing: str, selector: str, project: Project) -> str:
    """A briefing for a person or an agent who works through `litloop tool <selector>`."""
    command = f"litloop tool --root {shlex.quote(str(project.layout.root))} {selector}"
    return f"{briefing}\n\n{prompt('outside', command=command)}"


def skill_names() -> list[str]:
    return sorted(path.parent.name for path in SKILLS.glob("*/SKILL.md"))


def skill(name: str) -> str:
    """A skill's text, without its front matter."""
    if name not in skill_names():
        raise InputError(f"There is no skill {name!r}. Choose from: {', '.join(skill_names())}.")
    return (SKILLS / name / "SKILL.md").read_text(encoding="utf-8").split("---\n", 2)[-1].strip()
