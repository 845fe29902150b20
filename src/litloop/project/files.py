"""Reading and writing files so that a crash or a second process loses nothing."""

import hashlib
import json
import os
import secrets
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from litloop.errors import InputError, NewerFormatError

Model = TypeVar("Model", bound=BaseModel)


def read_text(path: Path, encoding: str | None = None, *, fix: str = "Save it as UTF-8.") -> str:
    """A text file, in UTF-8 unless the user names another encoding."""
    try:
        return path.read_text(encoding=encoding or "utf-8-sig").removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding or 'UTF-8'} text. {fix}") from error
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-16, gb18030 or cp1252.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def write_atomically(path: Path, content: str | bytes, *, mode: int = 0o666) -> None:
    """Replace the file whole, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_document(path: Path, model: type[Model]) -> Model:
    """A stored JSON file. The default of the model's `version` field is the newest format we know."""
    try:
        return parse_document(json.loads(read_text(path)), model, path)
    except (json.JSONDecodeError, RecursionError, ValidationError) as error:
        raise InputError(
            f"{path} is damaged ({first_problem(error)}). Restore it from version control or remove it."
        ) from error


def parse_document(data: Any, model: type[Model], name: object) -> Model:
    field = model.model_fields["version"]
    found = data.get(field.alias or "version") if isinstance(data, dict) else None
    if isinstance(found, int) and found > field.default:
        raise NewerFormatError(name, found, field.default)
    return model.model_validate(data)


def write_document(path: Path, document: BaseModel) -> None:
    write_atomically(path, document.model_dump_json(indent=2, by_alias=True) + "\n")


def first_problem(error: Exception) -> str:
    """One line about a parse or validation failure."""
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
