"""docs/settings.md names every setting with its true variables and default."""

import re

from litloop.project.config import variables
from litloop.project.settings import Settings
from tests.support.needs import REPOSITORY

_ROW = re.compile(r"^\| `([a-z_]+)` \|(.*?)\|(.*?)\| \S.* \|$", re.MULTILINE)


def test_the_page_agrees_with_the_code():
    page = (REPOSITORY / "docs" / "settings.md").read_text(encoding="utf-8")
    documented = {
        name: ({f"LITLOOP_{name.upper()}", *re.findall(r"\w+", further)}, default.strip("` ").lower())
        for name, further, default in _ROW.findall(page)
    }
    assert documented == {
        name: (set(variables(name)), "" if field.default in (None, (), {}) else str(field.default).lower())
        for name, field in Settings.model_fields.items()
    }
