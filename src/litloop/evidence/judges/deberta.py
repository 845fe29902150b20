"""The forward pass of a DeBERTa-v3 classifier (He et al. 2021), in NumPy.

The best entailment models are published only as weights, and these few lines spare their users gigabytes
of PyTorch.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

Array = NDArray[np.floating[Any]]

_WORDS = "embeddings.word_embeddings.weight"


class Config(BaseModel):
    """What is read of `config.json`. The literals refuse other architectures."""

    model_type: Literal["deberta-v2"]
    relative_attention: Literal[True]
    share_att_key: Literal[True]
    position_biased_input: Literal[False]
    norm_rel_ebd: Literal["layer_norm"]
    hidden_act: Literal["gelu"]
    conv_kernel_size: Literal[0] = 0
    type_vocab_size: Literal[0] = 0
    num_hidden_layers: int
    num_attention_heads: int
    position_buckets: int
    max_position_embeddings: int
    layer_norm_eps: float
    id2label: dict[int, str]


class Deberta:
    def __init__(self, config: Config, weights: Mapping[str, Array]) -> None:
        self._config = config
        # Of the word table, a third of the model, only a few rows are ever read.
        self._weights = {
            name.removeprefix("deberta."): array if name.endswith(_WORDS) else array.astype(np.float32)
            for name, array in weights.items()
        }
        self._layers = [f"encoder.layer.{n}" for n in range(config.num_hidden_layers)]
        distances = self._norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
        self._distances = {
            layer: (self._heads(layer, "query", distances), self._heads(layer, "key", distances))
            for layer in self._layers
        }

    def classify(self, tokens: Sequence[int]) -> dict[str, float]:
        """The probability of each label."""
        state = self._norm("embeddings.LayerNorm", self._weights[_WORDS][list(tokens)].astype(np.float32))
        buckets = self._buckets(len(tokens))
        for layer in self._layers:
            state = self._add(f"{layer}.attention.output", self._attend(layer, state, buckets), state)
            state = self._add(
                f"{layer}.output", _gelu(self._dense(f"{layer}.intermediate.dense", state)), state
            )
        chances = _softmax(self._dense("classifier", _gelu(self._dense("pooler.dense", state[0]))))
        return {label.lower(): float(chances[n]) for n, label in self._config.id2label.items()}

    def _buckets(self, length: int) -> NDArray[np.intp]:
        """For each pair of tokens, the row of their distance: exact when near, logarithmic when far."""
        span, longest = self._config.position_buckets, self._config.max_position_embeddings
        near = span // 2
        offset = np.subtract.outer(np.arange(length), np.arange(length))
        growth = np.log(np.maximum(abs(offset), near) / near) / math.log((longest - 1) / near)
        bucket = np.where(
            abs(offset) <= near, offset, np.sign(offset) * (np.ceil(growth * (near - 1)) + near)
        )
        return np.asarray(np.clip(bucket + span, 0, 2 * span - 1), np.intp)

    def _attend(self, layer: str, state: Array, buckets: NDArray[np.intp]) -> Array:
        """Content attends to content and to distance, and distance to content."""
        query, key, value = (self._heads(layer, part, state) for part in ("query", "key", "value"))
        first, last = buckets.min(), buckets.max()
        distance_query, distance_key = (rows[:, first : last + 1] for rows in self._distances[layer])
        token = np.arange(len(state))
        scores = query @ key.mT
        scores += (query @ distance_key.mT)[:, token[:, None], buckets - first]
        scores += (key @ distance_query.mT)[:, token, buckets - first]
        mixed = _softmax(scores / math.sqrt(3 * query.shape[-1])) @ value
        return mixed.swapaxes(0, 1).reshape(state.shape)

    def _heads(self, layer: str, part: str, state: Array) -> Array:
        projected = self._dense(f"{layer}.attention.self.{part}_proj", state)
        return projected.reshape(len(state), self._config.num_attention_heads, -1).swapaxes(0, 1)

    def _add(self, name: str, update: Array, state: Array) -> Array:
        return self._norm(f"{name}.LayerNorm", self._dense(f"{name}.dense", update) + state)

    def _dense(self, name: str, x: Array) -> Array:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, x: Array) -> Array:
        spread = np.sqrt(x.var(-1, keepdims=True) + self._config.layer_norm_eps)
        standard: Array = (x - x.mean(-1, keepdims=True)) / spread
        return standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(x: Array) -> Array:
    """By the usual approximation, since NumPy has no error function."""
    gate: Array = 1 + np.tanh(math.sqrt(2 / math.pi) * x * (1 + 0.044715 * x * x))
    return 0.5 * x * gate


def _softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))
