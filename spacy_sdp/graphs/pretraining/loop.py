"""The pre-training loop. It streams shards of parsed sentences, and resumes where it stopped."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import spacy
from spacy.tokens import Doc
from spacy.training.initialize import load_vectors_into_model
from thinc.api import Config, Model, fix_random_seed

from spacy_sdp.core import SdpError, warn
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser import pretrained
from spacy_sdp.graphs.pretraining.checkpoint import load_checkpoint, save_checkpoint
from spacy_sdp.graphs.pretraining.contrast import Contrast, contrast_samples
from spacy_sdp.graphs.pretraining.entities import Entities
from spacy_sdp.graphs.pretraining.heads import N_LABELS, contrast_heads, make_relations
from spacy_sdp.graphs.pretraining.imitation import make_readout
from spacy_sdp.graphs.pretraining.negatives import MIN_WORDS
from spacy_sdp.graphs.pretraining.samples import Sampler
from spacy_sdp.graphs.pretraining.settings import Settings
from spacy_sdp.graphs.pretraining.synonyms import Synonyms
from spacy_sdp.ml import checks
from spacy_sdp.ml.encoders.encoding import Segmented, annotations_read, find_listener
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.pipelines import require

Objective = Callable[[Model, list[Doc], Random], tuple[float, float]]


class Step(NamedTuple):
    number: int  # from 1
    total: int
    loss: float
    accuracy: float


class Pretraining:
    """Pre-trains the parser that a training config describes, and any variants of it."""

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
        # A repairer is what the run makes.
        unused = "doc_tensor", "repair_trees"
        component["model"] = {k: v for k, v in component["model"].items() if k not in unused}
        self.nlp = spacy.blank(config["nlp"]["lang"])
        vectors = config.get("initialize", {}).get("vectors")
        if vectors:
            load_vectors_into_model(self.nlp, require(vectors))
        self.models = self._build(component)  # each takes a step in turn
        self.distinct = list(dict.fromkeys(self.models))
        self.model = self.whole = self.models[0]
        self.readout: Model | None = None
        if self.settings.objective == "heads":
            layers, attrs = [*self.distinct], {"relations": make_relations()}
            self.whole = Model("variants", self.model, layers=layers, attrs=attrs)
        if find_listener(self.model):
            raise SdpError("Pre-training needs the parser's own tok2vec, not a listener.")
        is_papers = self.settings.objective == "paper"
        has_wordnet = is_papers and self.settings.synonyms and self.nlp.lang == "en"
        self.synonyms = Synonyms(self.nlp.vocab) if has_wordnet else None
        given = self.settings.entities
        self.entities = Entities.read(given, self.nlp) if given else None
        self.optimizer = spacy.registry.resolve({"it": self.settings.optimizer})["it"]
        fixed = self.settings.fixed
        self._stamp = repr(
            (component["model"], fixed, self.seed, vectors, given and given.read_bytes())
        )

    def run(self, sentences: Path, output: Path) -> Iterator[Step]:
        """Learn from a folder of shards. Each checkpoint also writes the weights to `output`."""
        shards = corpus_files(sentences)
        n_batches = self._survey(shards)
        objective = self._objective(shards)
        stamp = hashlib.sha256(self._stamp.encode())
        for shard in shards:
            stamp.update(shard.read_bytes())
        checkpoint = output / "checkpoint.bin"
        state = stamp.hexdigest(), self.whole, self.optimizer

        fix_random_seed(self.seed)
        self._initialize(self._read(next(shard for shard in shards if n_batches[shard]))[:10])
        n_done = load_checkpoint(checkpoint, *state) if checkpoint.is_file() else 0
        total = self.settings.epochs * sum(n_batches.values())
        for number, batch in self._batches(n_batches, n_done):
            rng = Random(f"{self.seed} step {number}")
            fix_random_seed(rng.getrandbits(31))
            model = self.models[number % len(self.models)]
            loss, accuracy = objective(model, batch, rng)
            self._set_rate(number, total)
            for learner in filter(None, (model, self.readout)):
                learner.finish_update(self.optimizer)
            self.optimizer.step_schedules()
            if number % self.settings.checkpoint_steps == 0 or number == total:
                self._save(output)
                save_checkpoint(checkpoint, number, *state)
            yield Step(number, total, loss, accuracy)
        if n_done >= total:
            self._save(output)

    def _build(self, component: dict[str, Any]) -> list[Model]:
        """The parser's model and each variant's, which all have the first one's encoder."""
        built: dict[str, Model] = {}
        for changes in (variants := [{}, *self.settings.variants]):
            if "tok2vec" in changes:
                raise SdpError("In [contrastive], variants share the tok2vec, and can't change it.")
            if repr(changes) not in built:
                model = _with_dropout(component["model"] | changes, self.settings.dropout)
                config = component | {"model": model}
                parser: Any = self.nlp.create_pipe("semantic_parser", config=config)
                first = next(iter(built.values()), parser.model)
                parser.model.replace_node(parser.model.get_ref("tok2vec"), first.get_ref("tok2vec"))
                built[repr(changes)] = parser.model
        return [built[repr(changes)] for changes in variants]

    def _set_rate(self, step: int, n_steps: int) -> None:
        """With the heads objective, a plain rate rises at first and then falls to nothing."""
        rate = self.settings.optimizer.get("learn_rate")
        if self.settings.objective == "heads" and isinstance(rate, float):
            self.optimizer.learn_rate = rate * min(50 * step, n_steps + 1 - step) / n_steps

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
        for model in self.distinct:
            model.set_dim("nO", N_LABELS if self.settings.objective == "heads" else 1, force=True)
            model.initialize(X=Segmented(sample, []))
        for model in self.distinct if self.settings.start else []:
            pretrained.load_pretrained(model, str(self.settings.start), "encoder")
        if self.settings.objective == "heads" and self.settings.imitation:
            self.readout = make_readout(self.model, sample[0])
            self.whole.layers[len(self.distinct) :] = filter(None, [self.readout])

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

    def _objective(self, shards: Sequence[Path]) -> Objective:
        if self.settings.objective == "heads":
            relations, hiding = self.whole.attrs["relations"], self.settings.hiding
            return lambda model, docs, rng: contrast_heads(
                model, docs, rng.choice(hiding), relations, self.readout, self.settings.imitation
            )
        entities = self.entities or Entities.gather(d for s in shards for d in self._read(s))
        sampler = Sampler(self.synonyms, entities, self.settings.negatives)
        contrast = Contrast(self.settings.level, self.settings.in_batch, self.settings.temperature)
        return lambda model, docs, rng: contrast_samples(
            model, [sampler(d, rng) for d in docs], contrast
        )

    def _save(self, output: Path) -> None:
        if self.settings.objective == "heads":
            relations = list(self.whole.attrs["relations"].rows)
            pretrained.save_networks(self.distinct, relations, output / pretrained.FILE_NAME)
        else:
            pretrained.save_pretrained(self.model, output / pretrained.FILE_NAME)


def _with_dropout(block: dict[str, Any], rate: float | None) -> dict[str, Any]:
    """A model's config with one rate for those that it names, since much text needs less."""
    if rate is None:
        return block
    own = {key: rate for key in ("dropout", "gnn_dropout") if key in block}
    return {k: _with_dropout(v, rate) if isinstance(v, dict) else v for k, v in block.items()} | own
