from typing import Literal

from litloop.cli.common import Common
from litloop.hosts.hook import run_hook


def command(*, host: Literal["claude", "codex"] | None = None, common: Common = Common()) -> int:
    """Answer one hook event of Claude Code or Codex, given as JSON on standard input.

    Args:
        host: Which of the two is calling; `litloop install` sets it.
    """
    return run_hook(host, common.root and common.root.expanduser().resolve())
