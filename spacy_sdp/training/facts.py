"""Scores facts on CaRB and BenchIE, and fits the weights of their score."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any
from zlib import crc32

import numpy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.core import SdpError
from spacy_sdp.core.storage import checksum
from spacy_sdp.files import read_lines
from spacy_sdp.graphs import formats, get_graph, to_doc
from spacy_sdp.graphs.facts import benchmark_files as files
from spacy_sdp.graphs.facts.benchmarks import find_fact, overlap, score_benchie, score_carb
from spacy_sdp.graphs.facts.confidence import Weights, chance, logit
from spacy_sdp.graphs.facts.fact import Fact, plain
from spacy_sdp.graphs.facts.reading import with_features
from spacy_sdp.graphs.view import numbered_dm
from spacy_sdp.ml.layers.losses import sigmoid
from spacy_sdp.training.corpora import graphs as corpora
from spacy_sdp.training.corpora import rst
from spacy_sdp.training.corpora.sources import ASSETS, Upstream, fetch
from spacy_sdp.training.corpora.text import paragraphs, redwoods_text
from spacy_sdp.training.syntax import only_words

_CARB_FILES = "data/dev.txt", "data/gold/dev.tsv"
_BENCHIE_FILE = "data/gold/2_annotators/benchie_gold_annotations_en.txt"
_CARB = Upstream("carb", "dair-iitd/CaRB@024e0e91951eea1e6d7825a13ec303cae909e67b", _CARB_FILES)
_BENCHIE_PIN = "gkiril/benchie@d9cdb93247a68d9d9c280e926fcc1ad969155257"
_BENCHIE = Upstream("benchie", _BENCHIE_PIN, (_BENCHIE_FILE,))
_MIN_OVERLAP = 0.6  # of a fact's words that one of CaRB's tuples has, for the fact to be right
_L2 = 3.0
_BLIND_L2 = 20.0
_N_STEPS = 25
_N_FOLDS = 5
_MIN_FOUND = 0.5  # the share of the labelled facts that a pipeline must still give
_SENTENCE_END = re.compile(r"(?<=[.?!”])\s+(?=[A-Z“])")

Labelled = tuple[dict[str, float], bool]  # a fact's features, and whether it is right


class Benchmarks:
    """A pipeline's parses of the development sentences, and their gold, all by `sentence_key`."""

    def __init__(self, nlp: Language, source: str) -> None:
        self.source = source
        fetch(_CARB, source)
        fetch(_BENCHIE, source)
        lines, gold = (ASSETS / _CARB.folder / name for name in _CARB_FILES)
        self.texts = {files.sentence_key(line): line.strip() for line in read_lines(lines) if line}
        self.docs = dict(zip(self.texts, nlp.pipe(self.texts.values()), strict=True))
        self.carb = self._keyed(files.read_carb(gold))
        self.benchie = self._keyed(files.read_benchie(ASSETS / _BENCHIE.folder / _BENCHIE_FILE))

    @cached_property
    def unread(self) -> set[str]:
        """A third that neither the rules nor the weights were made on."""
        return {key for key, text in self.texts.items() if crc32(text.encode()) % 3 == 0}

    def scores(self) -> dict[str, dict[str, Any]]:
        trained = set(map(files.sentence_key, redwoods_text(self.source, corpora.NEWS)))
        parts = {
            "all": set(self.texts),
            "unread": self.unread,
            "untrained": self.texts.keys() - trained,
        }
        full, short = (self._extractions(minimal) for minimal in (False, True))
        found: dict[str, Any] = {}
        for name, keys in parts.items():
            carb = score_carb({k: v for k, v in self.carb.items() if k in keys}, full)
            benchie = score_benchie({k: v for k, v in self.benchie.items() if k in keys}, short)
            found |= {f"carb, {name}": carb, f"benchie, {name}": benchie}
        return {name: scores._asdict() | {"f": scores.f} for name, scores in found.items()}

    def labelled(self, minimal: bool) -> Iterator[Labelled]:
        for key in sorted((self.benchie if minimal else self.carb).keys() - self.unread):
            for fact, features in _facts(self.docs[key], minimal):
                found = files.to_extraction(fact.to_dict())
                if minimal:
                    yield features, find_fact(self.benchie[key], found) is not None
                else:
                    best = max(overlap(right, found)[0] for right in self.carb[key])
                    yield features, best >= _MIN_OVERLAP

    def _keyed(self, gold: dict[str, Any]) -> dict[str, Any]:
        """Upstream's BenchIE also has sentences of CaRB's test set, which are left out."""
        keyed = {files.sentence_key(sentence): each for sentence, each in gold.items()}
        return {key: each for key, each in keyed.items() if key in self.texts}

    def _extractions(self, minimal: bool) -> dict[str, list[Any]]:
        return {
            key: [files.to_extraction(fact.to_dict()) for fact, _ in _facts(doc, minimal)]
            for key, doc in self.docs.items()
        }


def fit_weights(
    nlp: Language, benchmarks: Benchmarks, dev: Path, labelled: list[Labelled]
) -> dict[str, Weights]:
    """The benchmarks show which shapes people accept, and gold graphs what the parser misreads.

    Neither shows where the rules go wrong, so the weights of full facts then move to fit labels.
    """
    gold = [to_doc(nlp.vocab, [sentence]) for sentence in formats.read(dev)]
    parsed = list(nlp.pipe(map(only_words, gold)))
    full, short = (
        _fit([*benchmarks.labelled(minimal), *_against_graphs(parsed, gold, minimal)], {})
        for minimal in (False, True)
    )
    return {"full": _fit(labelled, full), "minimal": short}


def calibrate(weights: Weights, blind: list[Labelled]) -> Weights:
    """Platt scaling, folded into the weights. Each then moves a little, as the labels are few."""
    rows = [({"bias": 1.0, "scale": logit(features, weights)}, right) for features, right in blind]
    line = _fit(rows, {"scale": 1.0})
    scaled = {name: weight * line["scale"] for name, weight in weights.items()}
    scaled["bias"] = scaled.get("bias", 0.0) + line["bias"]
    return _fit(blind, scaled, _BLIND_L2)


def cross_validate(weights: Weights, blind: list[Labelled]) -> Iterator[tuple[float, bool]]:
    """Each fact's score, calibrated without its fold. Folds are runs, as a sentence's facts are."""
    bounds = [len(blind) * fold // _N_FOLDS for fold in range(_N_FOLDS + 1)]
    for start, stop in pairwise(bounds):
        own = calibrate(weights, blind[:start] + blind[stop:])
        yield from ((chance(features, own), right) for features, right in blind[start:stop])


def fact_key(fact: Fact) -> str:
    """A checksum of all that a label is about, so that a fact which changes loses its label."""
    return checksum(
        "|".join([*fact.as_strings(), str(fact.negated), fact.mood, plain(fact.source)])
    )


def read_labels(path: Path) -> dict[str, dict[str, bool]]:
    """A line has a sentence's checksum, then each fact's, after + if it is right or - if not."""
    rows = (line.split() for line in read_lines(path) if not line.startswith("#"))
    return {row[0]: {cell[1:]: cell[0] == "+" for cell in row[1:]} for row in rows if row}


def development_text(source: str) -> Iterator[str]:
    """The sentences that labels may be about. Those of the blind ones come first."""
    gum = rst.find("gum")
    fetch(gum.upstream, source)
    folder = ASSETS / gum.upstream.folder
    for path in (*gum.files(folder, "train"), *gum.files(folder, "dev")):
        yield from _conllu_text(folder / "dep" / f"{path.stem}.conllu")
    for profile in "wsj20", "wsj00":
        yield from redwoods_text(source, [profile])
    fetch(corpora.EWT, source)
    yield from _conllu_text(ASSETS / corpora.EWT.folder / "en_ewt-ud-dev.conllu")
    for paragraph in paragraphs(source, {"onestop.txt": 1.0}, Random(0)):
        yield from _SENTENCE_END.split(paragraph.strip())


def _conllu_text(path: Path) -> Iterator[str]:
    lines = (line for line in read_lines(path) if line.startswith("# text = "))
    return (line.removeprefix("# text = ").strip() for line in lines)


def judged_facts(
    nlp: Language, labels: dict[str, dict[str, bool]], sentences: Iterable[str]
) -> list[Labelled]:
    texts: dict[str, str] = {}
    for text in sentences:
        if (key := checksum(text)) in labels:
            texts[key] = text
        if len(texts) == len(labels):
            break
    found = [
        (features, verdict)
        for key, doc in zip(texts, nlp.pipe(texts.values()), strict=True)
        for fact, features in _facts(doc, minimal=False)
        if (verdict := labels[key].get(fact_key(fact))) is not None
    ]
    if len(found) < _MIN_FOUND * (n_labels := sum(map(len, labels.values()))):
        raise SdpError(
            f"Only {len(found)} of the {n_labels} labelled facts were found. The text, the "
            "pipeline or the rules have changed too much, so label the facts again."
        )
    return found


def _facts(doc: Doc, minimal: bool) -> Iterable[tuple[Fact, dict[str, float]]]:
    graph = get_graph(doc)
    return with_features(numbered_dm(graph), minimal=minimal) if graph else []


def _against_graphs(parsed: list[Doc], gold: list[Doc], minimal: bool) -> Iterator[Labelled]:
    """A fact is right if the gold graph gives one with the same main words and the same verdict."""

    def gist(fact: Fact) -> tuple:
        heads = (fact.heads.get(part) for part in ("subject", "predicate", "object"))
        return *(None if head is None else head.i for head in heads), fact.negated

    for doc, right in zip(parsed, gold, strict=True):
        for token, tagged in zip(right, doc, strict=True):  # the corpus's own tags are poorer
            token.tag = tagged.tag
        expected = {gist(fact) for fact, _ in _facts(right, minimal)}
        yield from ((features, gist(fact) in expected) for fact, features in _facts(doc, minimal))


def _fit(rows: list[Labelled], prior: Weights, l2: float = _L2) -> Weights:
    """Logistic regression, by Newton's method. The weights are drawn towards the prior ones."""
    names = sorted({name for features, _ in rows for name in features}.union(prior))
    inputs = numpy.array([[features.get(name, 0.0) for name in names] for features, _ in rows])
    right, weights = numpy.array([is_right for _, is_right in rows]), numpy.zeros(len(names))
    centre = numpy.array([prior.get(name, 0.0) for name in names])
    for _ in range(_N_STEPS):
        chances = sigmoid(inputs @ weights)
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + l2 * numpy.eye(len(names))
        slope = inputs.T @ (chances - right) + l2 * (weights - centre)
        weights -= numpy.linalg.solve(curvature, slope)
    return dict(zip(names, weights.round(3).tolist(), strict=True))
