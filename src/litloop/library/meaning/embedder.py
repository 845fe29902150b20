"""Running a sentence-embedding model in ONNX form."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from litloop.errors import UnavailableError
from litloop.library.meaning.model_files import ModelFiles
from litloop.library.meaning.vectors import VectorCache
from litloop.works.script import mostly_cjk

_MAX_TOKENS = 256
_MAX_THREADS = 8
_UNRELATED = (
    "The glacier retreated during the last century.",
    "Compilers allocate registers by colouring a graph.",
    "Patients received the vaccine in two doses.",
    "Interest rates affect household saving.",
)


class Embedder:
    def __init__(self, files: ModelFiles, cache: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(files.tokenizer).compile()
            self._session = onnxruntime.InferenceSession(
                str(files.network), options, ["CPUExecutionProvider"]
            )
            self._inputs = [wanted.name for wanted in self._session.get_inputs()]
            self._embed(_UNRELATED[0])
        except Exception as error:  # onnxruntime's errors have no other base
            raise UnavailableError(f"cannot be run. Delete or replace {files.network.parent}.") from error
        self._unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        stat = files.network.stat()
        self._identity = f"{files.network.resolve()} {stat.st_size} {stat.st_mtime_ns}"
        self._cache = VectorCache(cache)

    def reads(self, text: str) -> bool:
        """Whether the model knows the text's script: it neither drops the words nor spells them out."""
        sample = text[:400]
        if sample.isascii():
            return True
        tokens = self._tokens(sample)
        spelt_out = len(tokens) > 0.7 * len(sample) and not mostly_cjk(sample)
        return sum(token in self._unknown for token in tokens) <= 0.1 * len(tokens) and not spelt_out

    def closeness(self, query: str, texts: Sequence[str]) -> list[float]:
        vectors = self._vectors([query, *texts])
        return [(float(cosine) - self._floor) / (1 - self._floor) for cosine in vectors[1:] @ vectors[0]]

    @cached_property
    def _floor(self) -> float:
        """The cosine of unrelated texts, which is near 0 for some models and 0.7 for others."""
        vectors = self._vectors(_UNRELATED)
        return min(float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean()), 0.99)

    def _vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        keys = [
            hashlib.sha256(f"{self._identity}\n{text}".encode(errors="replace")).digest()[:16]
            for text in texts
        ]
        known = self._cache.get(keys)
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            # One text a call: in a batch, a quantised model's result depends on the other texts.
            with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
                fresh = dict(zip(new, pool.map(self._embed, new.values()), strict=True))
            self._cache.put(fresh)
            known |= fresh
        return np.array([np.frombuffer(known[key], np.float16) for key in keys], np.float32)

    def _tokens(self, text: str) -> list[int]:
        text = text[: 20 * _MAX_TOKENS].encode(errors="replace").decode()
        return self._tokenizer.encode(text, padding=None, truncation=Truncation(_MAX_TOKENS)).ids

    def _embed(self, text: str) -> bytes:
        tokens = np.array([self._tokens(text)], np.int64)
        offered = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": 0 * tokens}
        output = self._session.run(None, {name: offered[name] for name in self._inputs})[0][0]
        vector = np.atleast_2d(output).mean(axis=0)
        return bytes((vector / (np.linalg.norm(vector) or 1)).astype(np.float16).tobytes())
