"""`litloop doctor`."""

from dataclasses import asdict

from litloop.cli.common import Common
from litloop.cli.health import examine


async def command(*, common: Common = Common()) -> int:
    """Say of the model and each source whether it is set up, reachable and entitled, and give the fix.

    It sends one small request to each, and none with --offline. Hosts where litloop is installed are checked
    too. Exit 1 means that something in use fails.
    """
    with common.project() as project:
        report = await examine(project)
    lines = [f"{health.name:<17}{health.state:<9}{health.detail}".rstrip() for health in report]
    sound = all(health.state != "problem" for health in report)
    common.show({"ok": sound, "checks": [*map(asdict, report)]}, "\n".join(lines))
    return 0 if sound else 1
