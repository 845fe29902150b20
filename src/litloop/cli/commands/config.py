"""`litloop config`."""

import logging
import sys
from dataclasses import asdict
from getpass import getpass
from typing import Annotated

from cyclopts import App, Parameter

from litloop.agent.endpoints import Endpoint
from litloop.cli.common import Common
from litloop.errors import InputError
from litloop.project import config
from litloop.project.settings import config_path, load_settings, read_config

log = logging.getLogger(__name__)

command = App(help="Show or store settings and keys. The file is readable only by you.")


@command.default
@command.command(name=["show", "get", "list"])
def show(name: str | None = None, /, *, common: Common = Common()) -> int:
    """Show the settings and where each value comes from. Keys stay hidden.

    Args:
        name: One setting, to be shown with its description.
    """
    wanted = name and config.setting_named(name)
    entries = [entry for entry in config.entries() if wanted in (None, entry.name)]
    lines = [*map(_line, entries), entries[0].about if wanted else f"\nFile: {config_path()}"]
    common.show({"path": str(config_path()), "settings": [*map(asdict, entries)]}, "\n".join(lines))
    return int(any(entry.problem for entry in entries))


@command.command(name="set")
def store(
    name: str,
    value: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    common: Common = Common(),
) -> int:
    """Store a setting in your config file.

    Args:
        name: The setting, or its environment variable.
        value: Leave it out for a key, so that it stays out of your shell's history: it is then asked for,
            or read from stdin.
    """
    name = config.setting_named(name)
    if value in (None, "-"):
        ask = getpass if config.is_secret(name) else input
        value = ask(f"{name}: ") if sys.stdin.isatty() else sys.stdin.read()
    if not value or not value.strip():
        raise InputError(f"The value is empty. To remove the setting, run `litloop config unset {name}`.")
    config.store(name, value)
    if name in ("model", "model_url"):
        _warn_of_an_unusable_model()
    return _report(name, f"Stored {name} in {config_path()}.", common)


@command.command
def unset(name: str, /, *, common: Common = Common()) -> int:
    """Remove a setting from your config file.

    Args:
        name: The setting, or its environment variable.
    """
    name = name if name in read_config() else config.setting_named(name)
    config.remove(name)
    return _report(name, f"{name} is not in {config_path()} any more.", common)


def _warn_of_an_unusable_model() -> None:
    """Not an error, since its server or its key may be set next."""
    try:
        if (settings := load_settings()).has_model:
            Endpoint.named(settings.model, settings)
    except InputError as error:
        log.warning("%s", error)


def _report(name: str, text: str, common: Common) -> int:
    entries = [entry for entry in config.entries() if entry.name == name]
    for entry in entries:
        if entry.origin not in ("config", "default"):
            log.warning("%s is set in the environment, and takes precedence over the file.", entry.origin)
    common.show({"path": str(config_path()), "settings": [*map(asdict, entries)]}, text)
    return 0


def _line(entry: config.Entry) -> str:
    value = entry.value
    if isinstance(value, dict):
        value = [f"{name}={rate:g}" for name, rate in value.items()]
    shown = ",".join(value) if isinstance(value, list) else "" if value is None else value
    origin = "" if entry.origin == "default" else f"  [{entry.origin}]"
    return f"{entry.name:<28}{shown}{origin}{f'  BAD: {entry.problem}' if entry.problem else ''}".rstrip()
