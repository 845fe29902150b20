"""Failures that a user can act on. Each message names the cause and the fix."""


class LitloopError(Exception):
    """Base of every expected failure; the command line prints it without a traceback."""

    exit_code = 1


class InputError(LitloopError):
    """Bad arguments, settings or input, or an entry contract that is not met."""

    exit_code = 2


class UnavailableError(LitloopError):
    """The model, or every source asked, could not be reached."""

    exit_code = 3


class NewerFormatError(InputError):
    """A stored file was written by a later release."""

    def __init__(self, what: object, found: int, known: int) -> None:
        super().__init__(
            f"{what} has format version {found}, and this litloop reads up to {known}. Upgrade litloop."
        )
