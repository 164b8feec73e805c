"""A teacher's input: the states of a transformer that isn't updated, computed once and kept.

Training on them costs far less than fine-tuning, so every fold can have a teacher of its own.
"""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy
import torch
from spacy import registry
from spacy.tokens import Doc
from thinc.api import Model, xp2torch
from thinc.types import Floats2d
from thinc.util import get_torch_default_device

from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.layers.embedding import FixedStates
from spacy_sdp.ml.precision import autocast
from spacy_sdp.ml.shim import TorchShim, get_shim, split_rows

_FOLDER = Path("training", "states")
_N_LAYERS, _N_AVERAGED = 8, 3  # the middle layers know the most syntax
_BATCH_PIECES = 1000

Words = tuple[str, ...]


class StateStore:
    """Each sentence's word states, on disk, where several processes can share them."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        folder.mkdir(parents=True, exist_ok=True)
        self.table = sqlite3.connect(folder / f"{Path(name).name}.sqlite", timeout=600)
        self.table.execute("CREATE TABLE IF NOT EXISTS states (words TEXT PRIMARY KEY, data BLOB)")

    def get(self, sentences: Sequence[Words]) -> list[Any]:
        self.fill(sentences)
        rows = (numpy.frombuffer(self._find("data", words)[0], "float16") for words in sentences)
        return [row.reshape(len(words), -1) for row, words in zip(rows, sentences, strict=True)]

    def fill(self, sentences: Iterable[Words]) -> None:
        missing = [words for words in dict.fromkeys(sentences) if not self._find("1", words)]
        if not missing:
            return
        tokenizer, _ = self._model
        pieces = tokenizer(list(map(list, missing)), is_split_into_words=True, truncation=True)
        for batch in length_batches(list(map(len, pieces["input_ids"])), _BATCH_PIECES):
            states = self._run([pieces["input_ids"][index] for index in batch])
            rows = [
                ("\t".join(missing[i]), _pool(each, pieces.word_ids(i), len(missing[i])))
                for i, each in zip(batch, states, strict=True)
            ]
            with self.table:
                self.table.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", rows)

    def _find(self, column: str, words: Words) -> Any:
        query = f"SELECT {column} FROM states WHERE words = ?"
        return self.table.execute(query, ["\t".join(words)]).fetchone()

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        n_layers = min(_N_LAYERS, AutoConfig.from_pretrained(self.name).num_hidden_layers)
        model = AutoModel.from_pretrained(self.name, num_hidden_layers=n_layers)
        tokenizer = AutoTokenizer.from_pretrained(self.name, add_prefix_space=True)
        return tokenizer, model.to(get_torch_default_device()).eval()

    @torch.no_grad()
    def _run(self, ids: list[list[int]]) -> torch.Tensor:
        tokenizer, model = self._model
        inputs = tokenizer.pad({"input_ids": ids}, return_tensors="pt").to(model.device)
        with autocast(model.device, enabled=True):
            layers = model(**inputs, output_hidden_states=True).hidden_states
        return torch.stack(layers[-_N_AVERAGED:]).float().mean(0).cpu()


def _pool(states: torch.Tensor, word_ids: list[int | None], n_words: int) -> bytes:
    """The mean of each word's pieces."""
    rows = torch.tensor([n_words if word is None else word for word in word_ids])
    sums = states.new_zeros(n_words + 1, states.shape[1]).index_add(0, rows, states[: len(rows)])
    means = sums / rows.bincount(minlength=n_words + 1).clamp(min=1)[:, None]
    return means[:-1].half().numpy().tobytes()


_open_store = cache(StateStore)


def _states(model: Model, sentences: Sequence[Words]) -> list[Any]:
    return _open_store(model.attrs["name"], _FOLDER.resolve()).get(sentences)


def config(name: str, width: int) -> dict[str, Any]:
    layer = "spacy_sdp.FrozenEmbed.v1"
    return {"@architectures": layer, "name": name, "width": width, "dropout": 0.25}


@registry.architectures("spacy_sdp.FrozenEmbed.v1")
def build_frozen_embed(name: str, width: int, dropout: float) -> Model[list[Doc], list[Floats2d]]:
    """Project the states of the Hugging Face model `name`, for `spacy.Tok2Vec.v2`'s `embed`."""
    shim = TorchShim(partial(FixedStates, width=width, dropout=dropout))
    attrs = {"name": name}
    return Model("frozen", _forward, init=_init, dims={"nO": width}, attrs=attrs, shims=[shim])


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    (sample,) = _states(model, [("a",)])
    get_shim(model).build(input_width=sample.shape[1])


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    states = _states(model, [tuple(t.text for t in doc) for doc in docs])
    shim = get_shim(model)
    inputs = torch.from_numpy(numpy.concatenate(states)).to(shim.device).float()
    output, backprop = shim.run(inputs, is_train=is_train)

    def backprop_frozen(d_vectors: list[Floats2d]) -> list[Doc]:
        backprop([output], [xp2torch(model.ops.xp.concatenate(d_vectors), device=shim.device)])
        return []

    return split_rows(output, list(map(len, docs))), backprop_frozen
