"""Showing and editing the user's config file. This works even while a setting is bad."""

import os
import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Annotated, Any, get_args

import tomlkit
from filelock import FileLock
from pydantic import AliasChoices, SecretStr, TypeAdapter, ValidationError

from litloop.errors import InputError
from litloop.project.files import first_problem, read_text, write_atomically
from litloop.project.settings import CONFIG_VERSION, Settings, config_path, read_config

_HIDDEN = "(hidden)"


@dataclass(frozen=True)
class Entry:
    """One setting as it stands, with any key hidden."""

    name: str
    value: Any
    origin: str
    """`default`, `config`, or the name of the environment variable."""
    about: str = ""
    problem: str = ""


def variables(name: str) -> list[str]:
    """The environment variables that set it."""
    alias = Settings.model_fields[name].validation_alias
    names = alias.choices if isinstance(alias, AliasChoices) else [alias] if alias else []
    return list(dict.fromkeys([*map(str, names), f"LITLOOP_{name.upper()}"]))


def setting_named(text: str) -> str:
    """The setting that a name, in any case, or an environment variable stands for."""
    wanted = text.strip().lower().replace("-", "_")
    for name in Settings.model_fields:
        if wanted == name or wanted.upper() in variables(name):
            return name
    guess = "".join(f" Did you mean {near}?" for near in get_close_matches(wanted, Settings.model_fields, 1))
    # What was typed is not repeated, since it may be a key in the wrong place.
    raise InputError(f"There is no setting of that name.{guess} `litloop config` lists them.")


def is_secret(name: str) -> bool:
    kinds = get_args(Settings.model_fields[name].annotation)
    return any(SecretStr in (kind, *get_args(kind)) for kind in kinds)


def entries() -> list[Entry]:
    """Every setting, and then whatever else the file holds."""
    stored = read_config()
    strays = [name for name in stored if name not in Settings.model_fields]
    return [
        *(_entry(name, stored) for name in Settings.model_fields),
        *(Entry(name, _HIDDEN, "config", problem="there is no such setting") for name in strays),
    ]


def store(name: str, text: str) -> None:
    try:
        value = _checked(name, text.strip())
    except ValidationError as error:
        raise InputError(f"That is no value for {name}: {first_problem(error)}.") from error
    _edit(name, value)


def remove(name: str) -> None:
    _edit(name, None)


def _entry(name: str, stored: dict[str, Any]) -> Entry:
    field = Settings.model_fields[name]
    given = [(variable, os.environ[variable]) for variable in variables(name) if os.environ.get(variable)]
    origin, value = next(
        iter(given), ("config", stored[name]) if name in stored else ("default", field.default)
    )
    problem = ""
    try:
        value = _checked(name, value)
    except ValidationError as error:
        value, problem = str(value), first_problem(error)
    if isinstance(value, str):
        value = _HIDDEN if is_secret(name) else re.sub(r"(?<=://)[^/@]+@", f"{_HIDDEN}@", value)
    return Entry(name, value, origin, " ".join((field.description or "").split()), problem)


def _checked(name: str, value: object) -> Any:
    """The value as TOML would hold it."""
    field = Settings.model_fields[name]
    annotation: Any = Annotated[field.annotation, None, *field.metadata]
    adapter = TypeAdapter(annotation)
    valid = adapter.validate_python(value)
    return (
        valid.get_secret_value() if isinstance(valid, SecretStr) else adapter.dump_python(valid, mode="json")
    )


def _edit(name: str, value: Any) -> None:
    """Set one value, or with None remove it. The user's comments and order stay."""
    path = config_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        read_config()  # Refuses a file that is damaged or from a newer release.
        document = tomlkit.parse(read_text(path) if path.exists() else "")
        document.setdefault("version", CONFIG_VERSION)
        if value is None:
            document.pop(name, None)
        else:
            document[name] = value
        write_atomically(path.resolve(), tomlkit.dumps(document), mode=0o600)
