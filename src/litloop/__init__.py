"""litloop: a research agent whose citations, quotes and numbers are checked by code."""

# As `typing.TYPE_CHECKING`, without the import that the hook would pay for at every event.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from litloop.api import *  # noqa: F403

__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the command line starts quickly."""
    from importlib import import_module, util

    # `from litloop import errors` asks here before it imports the module.
    if not util.find_spec(f"{__name__}.{name}") and (name == "__all__" or not name.startswith("_")):
        api = import_module("litloop.api")
        if name in (*api.__all__, "__all__"):
            return getattr(api, name)
    raise AttributeError(f"module 'litloop' has no attribute {name!r}")


def __dir__() -> list[str]:
    from importlib import import_module

    return [*import_module("litloop.api").__all__, "__version__"]
