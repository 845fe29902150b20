"""Finding the embedding model's files: in a folder, in a cache, or on the Hugging Face hub."""

import logging
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from litloop.errors import UnavailableError
from litloop.project.files import write_atomically
from litloop.project.settings import cache_folder

log = logging.getLogger(__name__)

_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 4, 20
_PAUSE_SECONDS = 3600
_CHOOSE = "Set LITLOOP_EMBEDDER to another model, or to none."
_NO_ANSWER = (
    "cannot be downloaded: the hub does not answer. Set HF_ENDPOINT to a mirror, or LITLOOP_EMBEDDER to none."
)


@dataclass(frozen=True)
class ModelFiles:
    tokenizer: Path
    network: Path


def find_model(name: str, *, offline: bool) -> ModelFiles:
    """Raises UnavailableError, with words that follow the model's name in a sentence."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if files := _among(lambda file: folder / file):
            return files
        raise UnavailableError(f"lacks {_TOKENIZER} or model.onnx. {_CHOOSE}")
    try:
        if files := _cached(name, cache_folder() / "models") or _cached(name, None):
            return files
    except ValueError as error:
        raise UnavailableError(f"is neither a folder nor a Hugging Face name. {_CHOOSE}") from error
    if offline:
        raise UnavailableError("has not been downloaded. Search once without --offline to get it.")
    return _download(name)


def _among(locate: Callable[[str], object]) -> ModelFiles | None:
    def present(file: str) -> Path | None:
        path = locate(file)
        return Path(path) if isinstance(path, str | Path) and Path(path).is_file() else None

    tokenizer, network = present(_TOKENIZER), next(filter(None, map(present, _NETWORKS)), None)
    return ModelFiles(tokenizer, network) if tokenizer and network else None


def _cached(name: str, cache: Path | None) -> ModelFiles | None:
    """With no `cache`, in the one that all Hugging Face tools share."""
    from huggingface_hub import try_to_load_from_cache

    return _among(lambda file: try_to_load_from_cache(name, file, cache_dir=cache))


def _download(name: str) -> ModelFiles:
    import httpx2
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    constants.HF_HUB_DISABLE_TELEMETRY = True
    # Behind a firewall that drops packets, every command would otherwise wait for the hub again.
    cache = cache_folder() / "models"
    silence = cache / "hub-did-not-answer"
    try:
        recent = silence.exists() and time.time() - silence.stat().st_mtime < _PAUSE_SECONDS
        if recent and silence.read_bytes() == constants.ENDPOINT.encode():
            raise UnavailableError(_NO_ANSWER)
        network = _published_network(name)
        log.info("Downloading the embedding model %s. This happens once.", name)
        with disable_progress_bars():
            return ModelFiles(
                *(Path(hf_hub_download(name, file, cache_dir=cache)) for file in (_TOKENIZER, network))
            )
    except httpx2.TimeoutException as error:
        write_atomically(silence, constants.ENDPOINT)
        raise UnavailableError(_NO_ANSWER) from error
    except httpx2.TransportError as error:
        raise UnavailableError(_NO_ANSWER) from error
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise UnavailableError(f"cannot be downloaded ({type(error).__name__}). {_CHOOSE}") from error


def _published_network(name: str) -> str:
    """Asked without retries, because the hub's download call retries a dead host for half a minute."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    patient = "HF_HUB_ETAG_TIMEOUT" in os.environ
    wait = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_SECONDS) if patient else _WAIT_SECONDS
    for network in _NETWORKS:
        try:
            get_hf_file_metadata(hf_hub_url(name, network), timeout=wait)
        except EntryNotFoundError:
            continue
        return network
    raise UnavailableError(f"has no ONNX file. {_CHOOSE}")
