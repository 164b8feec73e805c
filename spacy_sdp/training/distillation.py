"""Makes a narrower, faster copy of a semantic parser, and has it learn from the original."""

import random
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import NumpyOps, fix_random_seed, warmup_linear
from torch import Tensor

from spacy_sdp.core import SdpError
from spacy_sdp.graphs.corpus import make_corpus
from spacy_sdp.graphs.parser.batch import GraphLogits, ParserInput, score_segments
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.graphs.parser.loss import Target, gold_graph, graph_loss, make_targets
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.layers.losses import sigmoid
from spacy_sdp.ml.learner import Learner

_PARSER = "semantic_parser"
_LAYERS = {"embed": "spacy_sdp.WordEmbed.v1", "encode": "spacy_sdp.BiLSTM.v1"}
_TEMPERATURE = 2.0
_BATCH_WORDS = 1000
_LEARN_RATE = 0.002
_EVAL_FREQUENCY = 2000


class Lesson(NamedTuple):
    """A sentence, its gold graph, and the teacher's softened probabilities."""

    doc: Doc
    gold: Target
    advice: GraphLogits


def distil(teacher: Language, corpus: Path, output: Path, width: int, n_steps: int) -> None:
    """Train a parser of this width on a converted corpus, and save it when it is best."""
    fix_random_seed(0)
    student = narrow(teacher, width)
    examples = make_corpus(corpus / "train.spacy", tokens="both")(student)
    lessons = list(_prepare(parser_of(teacher), examples))
    if not lessons:
        raise SdpError(f"{corpus / 'train.spacy'} has no graphs to learn from.")
    dev, parser = corpus / "dev.spacy", parser_of(student)
    print(f"Teacher: LF {100 * _score(teacher, dev):.2f}")

    def backprop(batch: list[Lesson]) -> None:
        inputs = _to_input([each[:2] for each in batch])
        scores, finish = score_segments(parser.model, inputs, is_train=True)
        finish(_gradients(batch, scores, parser.edge_weight))

    steps = fit(parser, map(backprop, _batches(lessons)), n_steps, _LEARN_RATE)
    save_best(student, steps, n_steps, dev, output)


def fit(
    student: Learner, backprops: Iterable[object], n_steps: int, learn_rate: float
) -> Iterator[int]:
    """Update the student after each batch's backward pass, and give the number of the step."""
    shims: list[Any] = [shim for node in student.model.walk() for shim in node.shims]
    weights = [tensor for shim in shims for tensor in shim.module.parameters()]
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    rates = iter(warmup_linear(learn_rate, min(200, n_steps // 10), n_steps))
    for step, _ in enumerate(islice(backprops, n_steps), start=1):
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.param_groups[0]["lr"] = next(rates)
        optimizer.step()
        optimizer.zero_grad()
        yield step


def save_best(
    student: Language, steps: Iterable[int], n_steps: int, dev: Path, output: Path
) -> None:
    best = -1.0
    for step in steps:
        if step % _EVAL_FREQUENCY == 0 or step == n_steps:
            score = _score(student, dev)
            print(f"Step {step}: LF {100 * score:.2f}", flush=True)
            if score > best:
                best = score
                output.parent.mkdir(parents=True, exist_ok=True)
                student.to_disk(output)


def narrow(teacher: Language, width: int) -> Language:
    """A pipeline with the teacher's parser, which keeps evenly spaced units of each layer."""
    settings = teacher.config.interpolate()["components"].get(_PARSER, {})
    model = settings.get("model", {})
    layers = [model.get("tok2vec", {}).get(slot, {}).get("@architectures") for slot in _LAYERS]
    if layers != list(_LAYERS.values()) or model.get("gnn") or model.get("path_width"):
        raise SdpError(f"The teacher needs a {_PARSER} with the layers of configs/en_dm.cfg.")
    if not model["tok2vec"]["embed"]["width"] == model["tok2vec"]["encode"]["width"] >= width:
        raise SdpError(f"The teacher's embed and encode need the same width, of {width} or more.")
    model.update(edge_width=width * 3 // 4, label_width=width // 2, mixed_precision=True)
    model["tok2vec"]["embed"]["width"] = width
    model["tok2vec"]["encode"].update(width=width, dropout=0.15)
    student = spacy.blank(teacher.meta["lang"])
    student.add_pipe(settings.pop("factory"), _PARSER, config=settings)
    wide, slim = parser_of(teacher), parser_of(student)
    slim.cfg = deepcopy(wide.cfg)
    slim.model.set_dim("nO", len(wide.labels))
    for source, node in zip(wide.model.walk(), slim.model.walk(), strict=True):
        node.attrs.update(deepcopy(source.attrs))
        shims: Iterable[tuple[Any, Any]] = zip(source.shims, node.shims, strict=True)
        for original, shim in shims:
            shim.build(**{k: width if k == "input_width" else v for k, v in original.cfg.items()})
            weights = original.module.state_dict()
            for name, tensor in shim.module.state_dict().items():
                tensor.copy_(_thin_out(weights[name], tensor.shape))
    return student


def _thin_out(weights: Tensor, shape: Sequence[int]) -> Tensor:
    """Even spacing picks the same units in each of an LSTM's gates and directions."""
    for axis, size in enumerate(shape):
        kept = torch.arange(size, device=weights.device) * weights.shape[axis] // size
        weights = weights.index_select(axis, kept)
    return weights


def _prepare(teacher: SemanticParser, examples: Iterable[Example]) -> Iterator[Lesson]:
    for batch in minibatch(examples, 500):
        sentences = [
            (example.predicted, target)
            for example in batch
            if (graph := gold_graph(example, teacher.graph_key))
            for target in make_targets(example, graph, teacher.labels, teacher.max_length)
        ]
        scores = score_segments(teacher.model, _to_input(sentences))[0] if sentences else []
        for (doc, target), logits in zip(sentences, scores, strict=True):
            yield Lesson(doc, target, _soften(logits))


def _batches(lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    while True:
        random.shuffle(lessons)
        batches = list(length_batches([len(each.gold.words) for each in lessons], _BATCH_WORDS))
        random.shuffle(batches)
        yield from ([lessons[index] for index in batch] for batch in batches)


def _gradients(
    lessons: list[Lesson], scores: list[GraphLogits], edge_weight: float
) -> list[GraphLogits]:
    """Those of the gold graphs' loss, plus those of the cross-entropy with the teacher."""
    _, from_gold = graph_loss([lesson.gold for lesson in lessons], scores, edge_weight)
    scale = _TEMPERATURE / sum(len(lesson.gold.words) for lesson in lessons)
    return [
        gradient._replace(
            edges=gradient.edges + scale * edge_weight * (own.edges - advice.edges) * gold.known,
            labels=gradient.labels + scale * (1 - edge_weight) * (own.labels - advice.labels),
        )
        for (_, gold, advice), own, gradient in zip(
            lessons, map(_soften, scores), from_gold, strict=True
        )
    ]


def _soften(logits: GraphLogits) -> GraphLogits:
    labels: Any = logits.labels / _TEMPERATURE
    return GraphLogits(
        sigmoid(logits.edges / _TEMPERATURE), NumpyOps().softmax(labels), logits.pairs
    )


def _to_input(sentences: Sequence[tuple[Doc, Target]]) -> ParserInput:
    segments = [Segment(index, target.words) for index, (_, target) in enumerate(sentences)]
    return ParserInput([doc for doc, _ in sentences], segments, [t.pairs for _, t in sentences])


def _score(nlp: Language, dev: Path) -> float:
    return nlp.evaluate(list(make_corpus(dev)(nlp)))["sdp_lf"]


def parser_of(nlp: Language) -> SemanticParser:
    parser = nlp.get_pipe(_PARSER)
    assert isinstance(parser, SemanticParser)
    return parser
