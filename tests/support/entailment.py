"""A DeBERTa of a few hundred numbers, in the files that a real one comes in."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH = 8
WORDS = ["[UNK]", "lichen", "moss", "grew", "shrank", "on", "granite"]
CONFIG = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "hidden_act": "gelu",
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "position_buckets": 8,
    "max_position_embeddings": 64,
    "layer_norm_eps": 1e-7,
    "id2label": {"0": "NEUTRAL", "1": "CONTRADICTION", "2": "ENTAILMENT"},
}
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(WORDS)}, "unk_token": "[UNK]"},
}
_PARTS = [f"attention.self.{part}_proj" for part in ("query", "key", "value")] + [
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
]


def random_weights():
    layers = [f"deberta.encoder.layer.{n}.{part}" for n in range(2) for part in _PARTS]
    shapes = {
        "deberta.embeddings.word_embeddings.weight": (len(WORDS), WIDTH),
        "deberta.encoder.rel_embeddings.weight": (16, WIDTH),
        "classifier.weight": (3, WIDTH),
        "classifier.bias": (3,),
    }
    for name in ("deberta.embeddings.LayerNorm", "deberta.encoder.LayerNorm", "pooler.dense", *layers):
        shapes[f"{name}.weight"] = (WIDTH,) if name.endswith("Norm") else (WIDTH, WIDTH)
        shapes[f"{name}.bias"] = (WIDTH,)
    chance = np.random.RandomState(0)
    return {
        name: chance.normal(name.endswith("Norm.weight"), 0.4, shape).astype(np.float16)
        for name, shape in shapes.items()
    }


def write_model(folder, *, entailment=0.01, neutral=0.01, contradiction=0.01):
    """One that gives these chances whatever it reads."""
    weights = random_weights()
    weights["classifier.weight"][:] = 0
    weights["classifier.bias"] = np.log([neutral, contradiction, entailment])
    folder.mkdir(exist_ok=True)
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    return folder
