"""Finding the entailment model: in a folder, in a cache, or on the Hugging Face hub."""

import logging
from pathlib import Path

from litloop.errors import InputError, UnavailableError
from litloop.project.settings import cache_folder

log = logging.getLogger(__name__)

CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")
CHOOSE = "Set LITLOOP_LOCAL_JUDGE to the name or folder of a DeBERTa-v3 entailment model, or unset it."
_WAIT_SECONDS = 10


def on_disk(name: str) -> Path | None:
    """The model's folder, if it is the user's own, litloop's or one that Hugging Face tools share."""
    from huggingface_hub import try_to_load_from_cache

    folder = Path(name).expanduser()
    if folder.is_dir():
        if lacking := _lacking(folder):
            raise InputError(f"The local judge's folder {name} lacks {', '.join(lacking)}. {CHOOSE}")
        return folder
    try:
        found = [try_to_load_from_cache(name, WEIGHTS, cache) for cache in (cache_folder() / "models", None)]
    except ValueError as error:
        raise InputError(f"{name} is neither a folder nor a Hugging Face name. {CHOOSE}") from error
    folders = (Path(file).parent for file in found if isinstance(file, str))
    return next((folder for folder in folders if not _lacking(folder)), None)


def download(name: str) -> Path:
    import httpx2
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url, snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    constants.HF_HUB_DISABLE_TELEMETRY = True
    failed = f"The local judge's model {name} cannot be downloaded"
    try:
        # Asked first because it gives up quickly, where a download retries a dead host.
        size = get_hf_file_metadata(hf_hub_url(name, WEIGHTS), timeout=_WAIT_SECONDS).size or 0
        log.info("Downloading the local judge's model %s (%d MB). This happens once.", name, size / 1e6)
        folder = Path(
            snapshot_download(name, allow_patterns=list(FILES), cache_dir=cache_folder() / "models")
        )
    except HfHubHTTPError as error:
        advice = CHOOSE if error.response.status_code in (401, 403, 404) else "Try again later."
        raise UnavailableError(f"{failed} (HTTP {error.response.status_code}). {advice}") from error
    except (OSError, httpx2.HTTPError) as error:
        raise UnavailableError(
            f"{failed} ({type(error).__name__}). Check the connection and the free disk space, "
            "or set HF_ENDPOINT to a mirror."
        ) from error
    if lacking := _lacking(folder):
        raise InputError(f"The local judge's model {name} lacks {', '.join(lacking)}. {CHOOSE}")
    return folder


def _lacking(folder: Path) -> list[str]:
    return [file for file in FILES if not (folder / file).is_file()]
