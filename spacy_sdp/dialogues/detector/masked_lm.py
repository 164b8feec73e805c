"""The prompted masked language model of Jiang et al. (2023, section 3.1 and appendix C).

It uses `transformers` directly, since spacy-transformers can't save a head with tied weights.
"""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
import torch
from spacy import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues.detector.model import Edu, SignalInput
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.shim import TorchShim, get_shim

_MAX_PIECES = 128  # of a longer EDU, the model reads the start and the end
_PROMPTS = {
    "zh": ("表示篇章关系的信号词是：", "无"),
    "en": ("The word that signals the discourse relation is:", "none"),
}


@registry.architectures("spacy_sdp.PromptedMaskedLM.v1")
def build_prompted_masked_lm(
    name: str,
    prompt: str | None = None,
    none_word: str | None = None,
    n_masks: int = 3,
    word_dropout: float = 0.2,
    signal_dropout: float = 0.7,
) -> Model[SignalInput, Floats2d]:
    """Give the log-probability that each signal word, padded to `n_masks` pieces, fills the masks.

    name: a model on the Hugging Face hub, or its folder. It is read only at initialization.
    prompt, none_word: what comes before the masks, and the answer for no signal word. Chinese and
        English have defaults.
    word_dropout, signal_dropout: the chances that training hides a word, and the signal word.
    """
    return Model(
        "prompted_masked_lm",
        partial(_forward, word_dropout=word_dropout, signal_dropout=signal_dropout),
        init=partial(_init, name=name),
        attrs={"prompt": prompt, "none_word": none_word, "n_masks": n_masks},
        shims=[MaskedLMShim(_load_module)],
    )


class MaskedLMShim(TorchShim):
    """Saves the model and its tokenizer in the files that `transformers` writes."""

    tokenizer: Any = None

    def load(self, name: str) -> None:
        self.module = self._make_module(name)
        self.tokenizer = _import_transformers().AutoTokenizer.from_pretrained(name)

    def to_bytes(self) -> bytes:
        with TemporaryDirectory() as folder:
            if self.module is not None:
                self.module.save_pretrained(folder)
                self.tokenizer.save_pretrained(folder)
            return srsly.msgpack_dumps({p.name: p.read_bytes() for p in Path(folder).iterdir()})

    def from_bytes(self, data: bytes) -> "MaskedLMShim":
        if files := srsly.msgpack_loads(data):
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                for name, content in files.items():
                    Path(folder, Path(name).name).write_bytes(content)
                self.load(folder)
        return self


def _import_transformers() -> Any:
    try:
        import transformers
    except ImportError:
        raise SdpError("The masked LM needs spacy-sdp's `transformers` extra.") from None
    return transformers


def _load_module(name: str) -> torch.nn.Module:
    return _import_transformers().AutoModelForMaskedLM.from_pretrained(name)


def _init(model: Model, X: Any = None, Y: Any = None, *, name: str) -> None:
    _get_shim(model).load(name)


def _get_shim(model: Model) -> MaskedLMShim:
    shim = get_shim(model)
    assert isinstance(shim, MaskedLMShim)
    return shim


def _forward(
    model: Model, X: SignalInput, is_train: bool, *, word_dropout: float, signal_dropout: float
) -> tuple[Floats2d, Callable]:
    shim, n_masks = _get_shim(model), model.attrs["n_masks"]
    tokenizer = shim.tokenizer
    split = partial(tokenizer, add_special_tokens=False, split_special_tokens=True)
    question, none_word = _prompt(model, X.lang)
    answers = split([*X.entries, none_word]).input_ids
    targets = shim.tensor([(ids + [tokenizer.pad_token_id] * n_masks)[:n_masks] for ids in answers])
    prompt = [tokenizer.cls_token_id, *split(question).input_ids]
    masks = slice(len(prompt), len(prompt) + n_masks)
    prompt += [*[tokenizer.mask_token_id] * n_masks, tokenizer.sep_token_id]
    edus = (_drop(edu, word_dropout, signal_dropout) if is_train else edu.words for edu in X.edus)
    inputs = [
        [*prompt, *_shorten(ids), tokenizer.sep_token_id]
        for ids in split([" ".join(words) for words in edus]).input_ids
    ]

    shim.module.train(is_train)
    scores = torch.zeros(len(inputs), len(targets), device=shim.device)
    with torch.set_grad_enabled(is_train):
        for batch in length_batches([len(ids) for ids in inputs]):
            padded = tokenizer.pad({"input_ids": [inputs[i] for i in batch]}, return_tensors="pt")
            logits = shim.module(**padded.to(shim.device)).logits[:, masks]
            scores[batch] = _score_words(logits, targets)
    return torch2xp(scores), lambda d_scores: scores.backward(xp2torch(d_scores))  # type: ignore[return-value]


def _prompt(model: Model, lang: str) -> tuple[str, str]:
    question, none_word = _PROMPTS.get(lang, _PROMPTS["zh"])
    given = model.attrs["prompt"], model.attrs["none_word"]
    return question if given[0] is None else given[0], given[1] or none_word


def _score_words(logits: Tensor, targets: Tensor) -> Tensor:
    """(batch, masks, vocabulary) and (words, masks) to (batch, words)."""
    return logits.log_softmax(-1).gather(2, targets.T.expand(len(logits), -1, -1)).sum(dim=1)


def _drop(edu: Edu, word_dropout: float, signal_dropout: float) -> list[str]:
    signal = range(edu.matches[0].start, edu.matches[0].end) if edu.matches else range(0)
    keeps_signal = random.random() >= signal_dropout
    return [
        word
        for position, word in enumerate(edu.words)
        if (keeps_signal if position in signal else random.random() >= word_dropout)
    ]


def _shorten(ids: list[int]) -> list[int]:
    half = _MAX_PIECES // 2
    return ids if len(ids) <= _MAX_PIECES else ids[:half] + ids[-half:]
