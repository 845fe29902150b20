"""The YAML block at the top of a Markdown file."""

import re
from pathlib import Path
from typing import Any

from litloop.errors import InputError

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?=[\w#-])(.*?)\n(?:---|\.\.\.)[ \t]*$", re.MULTILINE | re.DOTALL
)


def front_matter(path: Path, text: str) -> tuple[dict[str, Any], int]:
    """Its settings, all as text, and where the rest of the file starts."""
    if not (block := _FRONT_MATTER.match(text)):
        return {}, 0
    import yaml

    try:
        settings = yaml.load(block[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        if "bibliography:" not in block[1]:
            return {}, block.end()
        problem = str(error).partition("\n")[0]
        raise InputError(f"The front matter of {path} is not valid YAML ({problem}). Correct it.") from error
    return settings if isinstance(settings, dict) else {}, block.end()


def strings(value: object) -> list[str]:
    """A setting that may be one text or a list of them."""
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str) and item
    ]
