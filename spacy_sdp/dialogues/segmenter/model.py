"""The EDU segmenter's models. For each word, they give two logits: continues an EDU, starts one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from spacy import registry
from spacy.tokens import Doc
from thinc.api import Linear, Model, with_array, zero_init
from thinc.types import Floats2d

from spacy_sdp.dialogues.segmenter.network import BoundaryScorer, compile_scorer
from spacy_sdp.ml.encoders.bilstm import check_width, run_on_sequences, run_program
from spacy_sdp.ml.encoders.encoding import Segmented, encode, initialize_encoder, predict_words
from spacy_sdp.ml.inference.compiling import compiled
from spacy_sdp.ml.layers.batching import split_array
from spacy_sdp.ml.precision import with_precision
from spacy_sdp.ml.shim import TorchShim, get_shim

MARKS = ("，", ",", "。", ".", "！", "!", "？", "?", "；", ";", "：", ":", "~", "...", "......")


@registry.architectures("spacy_sdp.PunctuationRule.v1")
def build_punctuation_rule(marks: Sequence[str] = MARKS) -> Model[Segmented, list[Floats2d]]:
    """Cut after each of the marks, unless another follows (Jiang et al., 2023, section 3.1)."""
    return Model("punctuation_rule", _apply_rule, attrs={"marks": list(marks), "is_rule": True})


@registry.architectures("spacy_sdp.BoundaryTagger.v1")
def build_boundary_tagger(
    tok2vec: Model[list[Doc], list[Floats2d]],
) -> Model[Segmented, list[Floats2d]]:
    """A linear layer over any `tok2vec`."""
    output = Linear(2, init_W=zero_init)
    layers: list[Model] = [tok2vec, with_array(output)]
    refs: dict[str, Model | None] = {"tok2vec": tok2vec, "output": output}
    return Model("boundary_tagger", _tag, init=_init_tagger, layers=layers, refs=refs)


@registry.architectures("spacy_sdp.BoundaryLSTM.v1")
def build_boundary_lstm(
    tok2vec: Model[list[Doc], list[Floats2d]],
    width: int = 128,
    dropout: float = 0.1,
    learn_rate_scale: float = 1.0,
    mixed_precision: bool = False,
) -> Model[Segmented, list[Floats2d]]:
    """A BiLSTM and a linear layer, which learn `learn_rate_scale` times as fast as a pre-trained
    `tok2vec`."""
    check_width(width)
    shim = TorchShim(partial(BoundaryScorer, width=width, dropout=dropout), learn_rate_scale)
    output: Model = Model("boundary_lstm", run_on_sequences, dims={"nO": 2}, shims=[shim])
    return Model(
        "boundary_tagger",
        with_precision(_run_lstm, mixed_precision),
        init=_init_lstm,
        layers=[tok2vec, output],
        refs={"tok2vec": tok2vec},
    )


def _init_lstm(model: Model, X: Segmented | None = None, Y: Any = None) -> None:
    width = initialize_encoder(model.get_ref("tok2vec"), X.docs if X else [])
    get_shim(model.layers[1]).build(input_width=width)


def _run_lstm(model: Model, X: Segmented, is_train: bool) -> tuple[list[Floats2d], Callable]:
    (tok2vec, output), lengths = model.layers, [len(words) for _, words in X.segments]
    scorer = get_shim(output).module
    if is_train or not (any(lengths) and (program := compiled(scorer, compile_scorer))):
        return _tag(model, X, is_train)
    logits = run_program(program, predict_words(tok2vec, *X), lengths)
    return split_array(logits, lengths), lambda d_logits: None


def _apply_rule(model: Model, X: Segmented, is_train: bool) -> tuple[list[Floats2d], Callable]:
    marks = set(model.attrs["marks"])
    logits = []
    for doc, words in X.segments:
        is_mark = [X.docs[doc][token].text in marks for token in words.tolist()]
        cuts = [False, *(before and not word for before, word in pairwise(is_mark))]
        logits.append(model.ops.asarray2f([[not cut, cut] for cut in cuts]))
    return logits, lambda d_logits: None


def _init_tagger(model: Model, X: Segmented | None = None, Y: Any = None) -> None:
    width = initialize_encoder(model.get_ref("tok2vec"), X.docs if X else [])
    model.get_ref("output").set_dim("nI", width, force=True)
    model.layers[1].initialize()


def _tag(model: Model, X: Segmented, is_train: bool) -> tuple[list[Floats2d], Callable]:
    vectors, backprop_encode = encode(model.get_ref("tok2vec"), X.docs, X.segments, is_train)
    logits, backprop_output = model.layers[1](vectors, is_train)
    return logits, lambda d_logits: backprop_encode(backprop_output(d_logits))
