"""Running one command, and turning its failures into a message and an exit code."""

import atexit
import gc
import importlib
import json
import logging
import os
import sqlite3
import sys

from cyclopts import App, CycloptsError, Parameter

from litloop.errors import InputError, LitloopError

_INTERRUPTED = 130

# Collecting garbage just before the process ends would be a sixth of a short command's time.
atexit.register(gc.freeze)


def build_app(name: str) -> App:
    command = importlib.import_module(f"litloop.cli.commands.{name.replace('-', '_')}").command
    app = App(
        name="litloop",
        version_flags=[],
        help_format="plaintext",
        result_action="return_value",
        suppress_keyboard_interrupt=False,
        # Users' text stays text, even when it looks like JSON.
        default_parameter=Parameter(negative=(), json_dict=False, json_list=False),
    )
    app.command(command, name=name)
    return app


def dispatch(name: str, arguments: list[str]) -> int:
    _show_notices()
    try:
        return int(build_app(name)([name, *arguments], exit_on_error=False, print_error=False) or 0)
    except KeyboardInterrupt:
        print("litloop: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has gone; without this, Python complains again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except CycloptsError as error:
        failure: LitloopError = InputError(f"{error} See `litloop {name} --help`.")
    except LitloopError as error:
        failure = error
    except (OSError, sqlite3.DatabaseError) as error:
        failure = InputError(f"{error}. Check free space and permissions, then run the command again.")
    print(f"litloop: {failure}", file=sys.stderr)
    if "--json" in arguments:
        print(json.dumps({"error": str(failure)}, ensure_ascii=False))
    return failure.exit_code


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def _show_notices() -> None:
    """Lower layers log their progress and warnings; the command line shows them on stderr."""
    logger = logging.getLogger("litloop")
    logger.handlers = [_Notices()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
