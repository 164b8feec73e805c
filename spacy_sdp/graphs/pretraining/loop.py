"""The pre-training loop. It streams shards of parsed sentences, and resumes where it stopped."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy
import spacy
from spacy.tokens import Doc
from spacy.training.initialize import load_vectors_into_model
from thinc.api import Config, Model, fix_random_seed

from spacy_sdp.core import SdpError, warn
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser import pretrained
from spacy_sdp.graphs.parser.network import to_graph
from spacy_sdp.graphs.parser.syntax import read_syntax
from spacy_sdp.graphs.pretraining.checkpoint import load_checkpoint, save_checkpoint
from spacy_sdp.graphs.pretraining.contrast import Contrast
from spacy_sdp.graphs.pretraining.entities import Entities
from spacy_sdp.graphs.pretraining.negatives import MIN_WORDS
from spacy_sdp.graphs.pretraining.samples import Sample, Sampler
from spacy_sdp.graphs.pretraining.settings import Settings
from spacy_sdp.graphs.pretraining.synonyms import Synonyms
from spacy_sdp.ml import checks
from spacy_sdp.ml.encoders.encoding import Segment, Segmented, annotations_read, find_listener
from spacy_sdp.ml.layers.batching import length_batches, length_mask
from spacy_sdp.ml.precision import autocast
from spacy_sdp.ml.shim import get_shim


class Step(NamedTuple):
    number: int  # from 1
    total: int
    loss: float
    accuracy: float


class Pretraining:
    """Pre-trains the encoder and the GNN of the parser that a training config describes."""

    def __init__(self, config: Config) -> None:
        config = config.interpolate()
        self.settings = Settings.of(config)
        self.seed = config.get("system", {}).get("seed") or 0
        name = self.settings.component
        component = dict(config.get("components", {}).get(name, {}))
        if component.pop("factory", None) != "semantic_parser":
            raise SdpError(f"The config has no [components.{name}] with factory semantic_parser.")
        if not component.get("model", {}).get("gnn"):
            raise SdpError(f"Pre-training needs a GNN. Set gnn in [components.{name}.model].")
        # Samples with other words have no tensor, and no pre-trained layer reads it.
        component["model"] = {k: v for k, v in component["model"].items() if k != "doc_tensor"}
        self.nlp = spacy.blank(config["nlp"]["lang"])
        vectors = config.get("initialize", {}).get("vectors")
        if vectors:
            load_vectors_into_model(self.nlp, vectors)
        parser: Any = self.nlp.add_pipe("semantic_parser", name, config=component)
        self.model: Model = parser.model
        if find_listener(self.model):
            raise SdpError("Pre-training needs the parser's own tok2vec, not a listener.")
        has_wordnet = self.settings.synonyms and self.nlp.lang == "en"
        self.synonyms = Synonyms(self.nlp.vocab) if has_wordnet else None
        given = self.settings.entities
        self.entities = Entities.read(given, self.nlp) if given else None
        self.optimizer = spacy.registry.resolve({"it": self.settings.optimizer})["it"]
        fixed = self.settings.model_dump(exclude={"epochs", "checkpoint_steps"})
        self._stamp = repr(
            (component["model"], fixed, self.seed, vectors, given and given.read_bytes())
        )

    def run(self, sentences: Path, output: Path) -> Iterator[Step]:
        """Learn from a folder of shards. Each checkpoint also writes the weights to `output`."""
        shards = corpus_files(sentences)
        n_batches = self._survey(shards)
        entities = self.entities or Entities.gather(d for s in shards for d in self._read(s))
        sampler = Sampler(self.synonyms, entities, self.settings.negatives)
        stamp = hashlib.sha256(self._stamp.encode())
        for shard in shards:
            stamp.update(shard.read_bytes())
        checkpoint, state = (
            output / "checkpoint.bin",
            (stamp.hexdigest(), self.model, self.optimizer),
        )

        fix_random_seed(self.seed)
        self._initialize(self._read(next(shard for shard in shards if n_batches[shard]))[:10])
        n_done = load_checkpoint(checkpoint, *state) if checkpoint.is_file() else 0
        total = self.settings.epochs * sum(n_batches.values())
        for number, batch in self._batches(n_batches, n_done):
            rng = Random(f"{self.seed} step {number}")
            fix_random_seed(rng.getrandbits(31))
            loss, accuracy = self._update([sampler(sentence, rng) for sentence in batch])
            if number % self.settings.checkpoint_steps == 0 or number == total:
                pretrained.save_pretrained(self.model, output / pretrained.FILE_NAME)
                save_checkpoint(checkpoint, number, *state)
            yield Step(number, total, loss, accuracy)
        if n_done >= total:
            pretrained.save_pretrained(self.model, output / pretrained.FILE_NAME)

    def _read(self, shard: Path) -> list[Doc]:
        return list(filter(self._fits, formats.read_docs(shard, self.nlp.vocab)))

    def _fits(self, sentence: Doc) -> bool:
        return MIN_WORDS <= len(sentence) <= self.settings.max_length

    def _group(self, docs: Sequence[Doc]) -> list[list[Doc]]:
        batches = length_batches([len(doc) for doc in docs], self.settings.batch_words)
        return [[docs[index] for index in batch] for batch in batches]

    def _survey(self, shards: Sequence[Path]) -> dict[Path, int]:
        """Each shard's number of batches."""
        n_batches, n_found, n_kept = {}, 0, 0
        for shard in shards:
            found = list(formats.read_docs(shard, self.nlp.vocab))
            kept = list(filter(self._fits, found))
            n_batches[shard] = len(self._group(kept))
            n_found, n_kept = n_found + len(found), n_kept + len(kept)
        wanted = f"{MIN_WORDS} to {self.settings.max_length} words"
        if not n_kept:
            raise SdpError(f"None of the {n_found:,} sentences has {wanted}.")
        if n_kept < n_found:
            message = f"Pre-training on the {n_kept:,} of {n_found:,} sentences that have {wanted}."
            warn(message)
        return n_batches

    def _initialize(self, sample: Sequence[Doc]) -> None:
        checks.require_annotations(self.settings.component, sample, annotations_read(self.model))
        self.model.set_dim("nO", 1, force=True)
        self.model.initialize(X=Segmented(sample, []))

    def _batches(self, n_batches: dict[Path, int], n_done: int) -> Iterator[tuple[int, list[Doc]]]:
        """The numbered batches after the first `n_done`, in an order that the seed fixes."""
        number = 0
        for epoch in range(self.settings.epochs):
            for shard in Random(f"{self.seed} epoch {epoch}").sample([*n_batches], len(n_batches)):
                if number + n_batches[shard] > n_done:
                    rng, docs = Random(f"{self.seed} shard {number}"), self._read(shard)
                    batches = self._group(rng.sample(docs, len(docs)))
                    rng.shuffle(batches)
                    yield from (each for each in enumerate(batches, number + 1) if each[0] > n_done)
                number += n_batches[shard]

    def _update(self, samples: Sequence[Sample]) -> tuple[float, float]:
        model, shim, settings = self.model, get_shim(self.model), self.settings
        docs = [sample.original for sample in samples] + [sample.positive for sample in samples]
        segments = [Segment(index, numpy.arange(len(doc))) for index, doc in enumerate(docs)]
        words, backprop = model.begin_update(Segmented(docs, segments))

        lengths = shim.tensor([len(sample.original) for sample in samples])
        is_word = length_mask(lengths, int(lengths.max()))
        syntax = numpy.concatenate(read_syntax(model, docs, segments[: len(samples)], True))
        negatives = []
        for kind in zip(*(sample.negatives for sample in samples), strict=True):
            heads, dependents = numpy.concatenate(kind).T
            edges = numpy.column_stack([heads, syntax[:, 1], dependents])
            negatives.append(to_graph(shim.tensor(edges), is_word))
        tree = to_graph(shim.tensor(syntax), is_word)

        contrast = Contrast(settings.level, settings.in_batch, settings.temperature)
        originals, positives = words.chunk(2)
        with autocast(shim.device, shim.module.mixed_precision):
            loss, accuracy = contrast(shim.module, originals, positives, lengths, tree, negatives)
        loss.backward()
        backprop(words.grad)
        model.finish_update(self.optimizer)
        self.optimizer.step_schedules()
        return loss.item(), accuracy
