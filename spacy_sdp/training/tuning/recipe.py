"""Goes on training a pipeline's parser on a little gold, and scores it beside the base."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from itertools import chain, count, islice
from math import ceil
from pathlib import Path
from typing import Any

from spacy import registry
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Config, ConfigValidationError, fix_random_seed

from spacy_sdp.core import FormatError, SdpError, warn
from spacy_sdp.core.errors import counted
from spacy_sdp.core.schemes import find_scheme
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.ml import anchoring  # noqa: F401  (registers the config's optimizer)
from spacy_sdp.ml.learner import Learner
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.training.configs import STEPS, Overrides, read_config, read_preset
from spacy_sdp.training.tuning.comparison import Comparison
from spacy_sdp.training.tuning.course import Course, wording
from spacy_sdp.training.tuning.formalism import text
from spacy_sdp.training.tuning.formalism.self_training import SelfTrainer
from spacy_sdp.training.tuning.preparing import Settings, prepare, set_dropout

CONFIG = "fine-tune"
_PULL = "training.optimizer.pull"
_RATE = "training.optimizer.learn_rate.initial_rate"
_WARMUP = "training.optimizer.learn_rate.warmup_steps"
_MIN_EPOCHS = 3
# Self-training's settings, against those of training on the gold
_TRANSLATOR_STEPS, _SELF_STEPS, _SELF_BATCH, _SELF_DROPOUT = 3, 5, 2, 1 / 3
_ENCODER_RATE = 1 / 3
_MAX_RAW_EPOCHS = 5
_MAX_TRANSFORMER_WORDS = 20_000  # of raw text, which is slow to read and whose states are kept
_HELD_OUT_SHARE = 0.2
_MAX_HELD_OUT = 200
_NEGLIGIBLE_SHARE = 0.05  # of the gold, for which training a second time isn't worth the wait
_N_LISTED = 12

Say = Callable[[str], object]


def read_examples(course: Course, path: Path) -> list[Example]:
    items = course.read_corpus(path)
    if not items:
        raise FormatError(f"found no annotated {course.unit}s", path)
    return course.examples(items)


def tune(
    course: Course,
    gold: Sequence[Example],
    dev: Sequence[Example] | None = None,
    raw: Iterable[Doc] | None = None,
    overrides: Overrides | None = None,
    say: Say = print,
) -> Comparison | None:
    """Train the course's pipeline in place. The last step's weights are the result.

    Without `dev`, a trial run holds out some of the gold, and then all of it is learned.
    """
    tuner = Tuner(course, gold, overrides, say)
    held_out = dev or hold_out(gold, tuner.config["system"]["seed"])
    texts = set(map(wording, held_out))
    rest = [example for example in gold if wording(example) not in texts]
    if not rest:
        raise SdpError(f"Every {course.unit} of the gold is also among those to score on.")
    if dev and len(rest) < len(gold):
        warn(f"Not learning from {counted(len(gold) - len(rest), course.unit)} that --dev has too.")
    tuner.read_text(raw, but=chain(gold, dev or []))
    before = course.mark(held_out)
    tuner.train(rest)
    if not held_out:
        return None
    comparison = Comparison(before, course.mark(held_out), course.unit)
    if not dev and len(rest) < (1 - _NEGLIGIBLE_SHARE) * len(gold):
        say("That was a trial, for the scores. Now all of the gold is learned.")
        tuner.train(gold)
    return comparison


def hold_out(gold: Sequence[Example], seed: int) -> list[Example]:
    texts = {wording(example): example for example in gold}
    size = min(_MAX_HELD_OUT, int(_HELD_OUT_SHARE * len(texts)))
    return random.Random(seed).sample(list(texts.values()), size)


class Tuner:
    """The recipe that suits some gold. Each training starts from the base's weights."""

    def __init__(
        self,
        course: Course,
        gold: Sequence[Example],
        overrides: Overrides | None = None,
        say: Say = print,
    ) -> None:
        self.course, self._say = course, say
        self._new_labels = _new_labels(course, labels := course.labels(gold))
        presets = []
        if course.is_other_formalism(self._new_labels.total() / max(labels.total(), 1)):
            say(f"Most labels aren't the base's, so the gold's {len(labels)} take their place.")
            presets.append("formalism")
        elif self._new_labels:
            say(f"New labels: {_listed(self._new_labels)}. `spacy-sdp check` finds typing errors.")
            presets.append("new-labels")
        if any(node.name == "transformer" for node in course.parser.model.walk()):
            presets.append("transformer")
        changes = {k: v for name in presets for k, v in read_preset(f"{CONFIG}/{name}").items()}
        self._overrides = changes | (overrides or {})
        self._has_own_steps = not {STEPS, "training.max_steps"}.isdisjoint(overrides or {})
        self.config = self._config(gold)
        self._settings = Settings.of(self.config["tuning"])
        self._n_words = sum(map(len, gold))
        self._rehearsal: list[Example] = []
        self._raw: list[Doc] = []  # to self-train on
        self._reminders = {wording(each): each for each in course.reminders(gold)}
        self._learners = course.learners(gold)
        self._base = list(map(_snapshot, self._learners))

    def read_text(self, raw: Iterable[Doc] | None, but: Iterable[Example]) -> None:
        """Parse the text to rehearse or, for another formalism, to self-train on."""
        if self._settings.replace_labels and isinstance(self.course.parser, SemanticParser):
            self._raw = self._text_to_label(raw, set(map(wording, but)))
        elif raw is not None:
            self.rehearse(raw, but)

    def rehearse(self, raw: Iterable[Doc], but: Iterable[Example]) -> None:
        """Parse as much text as training will read. A corrected parse must not come back."""
        if self._new_labels:
            warn("The raw text isn't rehearsed, since the base's parses lack the new labels.")
            return
        self._rehearsal = self._parse(raw, set(map(wording, but)), self._words_read)
        self._say(f"Rehearsing {counted(len(self._rehearsal), self.course.unit)} of the raw text.")

    def train(self, gold: Sequence[Example]) -> None:
        config = self._config(gold)
        n_steps = config["training"]["max_steps"]
        self._say(
            f"Training on {counted(len(gold), self.course.unit)}, in {counted(n_steps, 'step')}."
        )
        fix_random_seed(config["system"]["seed"])
        self.restore()
        settings, parser = self._settings, self.course.parser
        base = _detached(parser) if self._raw and isinstance(parser, SemanticParser) else None
        for learner in self._learners:
            prepare(learner, gold, settings)
        optimizer, batcher = _resolve(config, "optimizer"), _resolve(config, "batcher")
        reminders = [self._reminders[t] for t in map(wording, gold) if t in self._reminders]
        parts = filter(None, (gold, self._rehearsal + reminders))
        for batches in islice(
            zip(*(_stream(each, batcher) for each in parts), strict=True), n_steps
        ):
            for learner in self._learners:
                for batch in batches:
                    learner.update(batch)
                learner.finish_update(optimizer)
            optimizer.step_schedules()
        if base and isinstance(parser, SemanticParser):
            self._self_train(parser, base, gold, config)

    def restore(self) -> None:
        for restore in self._base:
            restore()

    @property
    def _words_read(self) -> int:
        """In training on the gold."""
        return self.config["training"]["max_steps"] * self.config["training"]["batcher"]["size"]

    def _text_to_label(self, raw: Iterable[Doc] | None, known: set[str]) -> list[Doc]:
        nlp, most = self.course.nlp, _SELF_STEPS * self._words_read // 2
        if text.has_transformer(nlp):
            most = min(most, _MAX_TRANSFORMER_WORDS)
        examples = self._parse(raw or [], known, most)
        missing = min(most, text.ENOUGH_WORDS) - sum(map(len, examples))
        wants_more = self._settings.bundled_text and missing > 0
        if wants_more and text.suits_bundled_text(nlp, self._n_words):
            self._say("Adding the bundled text. tuning.bundled_text=false is faster, and worse.")
            examples += self._parse(text.bundled_text(nlp), known, missing)
        elif raw is not None and (n_words := sum(map(len, examples))) < self._n_words:
            warn(f"Not self-training on {counted(n_words, 'word')}, since the gold has more.")
            return []
        return [example.predicted for example in examples]

    def _parse(self, docs: Iterable[Doc], known: set[str], n_words: int) -> list[Example]:
        """About `n_words` of the texts that aren't `known`, which they then are."""
        examples = []
        for example in self.course.rehearsal(docs):
            if (words := wording(example)) not in known:
                known.add(words)
                examples.append(example)
                if (n_words := n_words - len(example)) <= 0:
                    break
        return examples

    def _self_train(
        self, parser: SemanticParser, base: SemanticParser, gold: Sequence[Example], config: Config
    ) -> None:
        """The tuned parser helps to label the text, and then starts again from the base."""
        training, texts = config["training"], counted(len(self._raw), self.course.unit)
        size, gold_steps = _SELF_BATCH * training["batcher"]["size"], training["max_steps"]
        enough = ceil(_MAX_RAW_EPOCHS * sum(map(len, self._raw)) / size)
        n_steps = min(_SELF_STEPS * gold_steps, max(gold_steps, enough))
        self._say(f"Self-training on {texts} of text, in {counted(n_steps, 'step')}.")
        trainer = SelfTrainer(parser, base, self._raw, self._say)
        lessons = trainer.lessons(gold, _TRANSLATOR_STEPS * gold_steps)
        self.restore()
        dropout = self._settings.dropout and _SELF_DROPOUT * self._settings.dropout
        prepare(parser, gold, replace(self._settings, dropout=dropout))
        set_dropout(base.model, dropout)
        rate = _ENCODER_RATE * training["optimizer"]["learn_rate"]["initial_rate"]
        changes = {STEPS: n_steps, _WARMUP: n_steps // 10, _RATE: rate}
        config = read_config(CONFIG, self._overrides | changes).interpolate()
        batches = _stream(gold, _resolve(config, "batcher"))
        scorers = get_shim(parser.model)
        scale = scorers.learn_rate_scale
        scorers.learn_rate_scale = scale / _ENCODER_RATE  # they learn as fast as on the gold
        trainer.train(lessons, batches, _resolve(config, "optimizer"), n_steps, size)
        scorers.learn_rate_scale = scale

    def _config(self, gold: Sequence[Example]) -> Config:
        """More gold gets more steps, and holds the weights back less in each."""
        config = read_config(CONFIG, self._overrides).interpolate()
        training = config["training"]
        if not (isinstance(training["max_steps"], int) and training["max_steps"] > 0):
            raise SdpError(f"{STEPS} must be a whole number, and at least 1.")
        needed = _MIN_EPOCHS * sum(map(len, gold)) / training["batcher"]["size"]
        if self._has_own_steps or (ratio := needed / training["max_steps"]) <= 1:
            return config
        longer = {STEPS: ceil(needed), _PULL: training["optimizer"]["pull"] / ratio}
        return read_config(CONFIG, self._overrides | longer).interpolate()


def _snapshot(learner: Learner) -> Callable[[], None]:
    """A function that gives the component its present labels, words and weights again."""
    cfg, model = deepcopy(learner.cfg), learner.model
    dims = {name: model.get_dim(name) for name in model.dim_names if model.has_dim(name)}
    weights = model.to_bytes()

    def restore() -> None:
        learner.cfg = deepcopy(cfg)
        for name, size in dims.items():
            model.set_dim(name, size, force=True)
        model.from_bytes(weights)

    return restore


def _detached(parser: SemanticParser) -> SemanticParser:
    """A copy that keeps the parser's present labels and weights."""
    other = copy(parser)
    other.cfg, other.model = deepcopy((parser.cfg, parser.model))
    return other


def _new_labels(course: Course, labels: Counter[str]) -> Counter[str]:
    """A label of the base's scheme is its own, even if its corpus didn't happen to have it."""
    unknown = set(labels).difference(course.parser.labels)
    scheme = find_scheme(course.parser.scheme)
    return Counter(
        {label: labels[label] for label in sorted(unknown) if not scheme or scheme.foreign([label])}
    )


def _listed(labels: Counter[str]) -> str:
    listed = (f"{label!r} ({n:,})" for label, n in labels.most_common(_N_LISTED))
    return ", ".join(listed) + ", and more" * (len(labels) > _N_LISTED)


def _resolve(config: Config, name: str) -> Any:
    try:
        return registry.resolve({name: config["training"][name]})[name]
    except ConfigValidationError as error:
        raise SdpError(f"{CONFIG}: {error.text.strip()}") from None


def _stream(examples: Sequence[Example], batcher: Callable) -> Iterator[list[Example]]:
    return chain.from_iterable(batcher(random.sample(examples, len(examples))) for _ in count())
