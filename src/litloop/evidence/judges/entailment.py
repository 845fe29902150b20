"""What an entailment model makes of a premise and a claim. Each answer is computed once."""

import hashlib
import json
import threading
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from litloop.errors import InputError
from litloop.evidence.judges.deberta import Config, Deberta
from litloop.evidence.judges.weights import CHOOSE, CONFIG, TOKENIZER, WEIGHTS
from litloop.library.meaning.vectors import VectorCache
from litloop.project.files import read_text
from litloop.project.settings import cache_folder

_LOADING = threading.Lock()


class Chances(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class Entailment:
    """Answers are kept among the user's caches, under a hash, since a manuscript is often in no project."""

    def __init__(self, folder: Path) -> None:
        weights = (folder / WEIGHTS).resolve()
        self._folder = folder
        self._identity = f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
        self._cache = VectorCache(cache_folder() / "judge")

    def chances(self, premise: str, claim: str) -> Chances | None:
        """None if the two are longer than the model reads. Cutting them short could lose a `not`."""
        key = hashlib.sha256(json.dumps([self._identity, premise, claim]).encode()).digest()
        if kept := self._cache.get([key]).get(key):
            return Chances(*np.frombuffer(kept).tolist())
        with _LOADING:
            model = _load(self._folder, self._identity)
        if chances := model.read(premise, claim):
            self._cache.put({key: np.array(chances).tobytes()})
        return chances


class _Model:
    def __init__(self, folder: Path) -> None:
        config = Config.model_validate_json(read_text(folder / CONFIG))
        self._longest = config.max_position_embeddings
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        self._network = Deberta(config, load_file(folder / WEIGHTS))

    def read(self, premise: str, claim: str) -> Chances | None:
        premise, claim = (text.encode(errors="replace").decode() for text in (premise, claim))
        # A `[SEP]` in the text stays text.
        tokens = self._tokenizer.encode(
            (premise, claim), encode_special_tokens=True, padding=None, truncation=None
        ).ids
        return Chances(**self._network.classify(tokens)) if len(tokens) <= self._longest else None


@lru_cache(maxsize=1)
def _load(folder: Path, identity: str) -> _Model:
    """One copy serves all the runs of a chat or a server, until its `identity` changes."""
    try:
        model = _Model(folder)
        model.read("A trial.", "A trial.")
    except Exception as error:  # the errors of safetensors and tokenizers have no other base
        raise InputError(
            f"The local judge's model in {folder} is damaged, or is no DeBERTa-v3 with the labels "
            f"{', '.join(Chances._fields)}. Delete it to download it again. Or: {CHOOSE}"
        ) from error
    return model
