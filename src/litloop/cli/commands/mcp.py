from litloop.cli.common import Common
from litloop.hosts.mcp_server import serve


def command(*, wait: float = 45, common: Common = Common()) -> int:
    """Serve the tools, and the commands as prompts, to an MCP client over stdio.

    Args:
        wait: Seconds after which an unfinished call answers with a job to pick up.
    """
    serve(common.root, wait, offline=common.offline)
    return 0
