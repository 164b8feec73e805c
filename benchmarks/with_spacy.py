"""A spaCy pipeline in a process of its own: `train FOLDER OPTIONS` or `parse INPUTS NAME OPTIONS`.

The options are JSON: the config's overrides, or the arguments of `load`.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from benchmarks import stages, timing


def train(folder: Path, overrides: str) -> timing.Figures:
    """Time epochs of `configs/en_dm.cfg`, with its batches and its optimizer."""
    from spacy.training.initialize import init_nlp

    paths = dict.fromkeys(["paths.train", "paths.dev"], str(folder / "train.conllu"))
    nlp = init_nlp(spacy.util.load_config("configs/en_dm.cfg", paths | json.loads(overrides)))
    filled = nlp.config.interpolate()
    training = spacy.registry.resolve(filled["training"])
    examples = list(spacy.registry.resolve(filled["corpora"])["dev"](nlp))

    def epoch() -> int:
        for batch in training["batcher"](examples):
            nlp.update(batch, sgd=training["optimizer"])
        return sum(map(len, examples))

    return timing.measure_training(epoch)


def parse(inputs: Path, name: str, options: str) -> timing.Figures:
    """From raw text to every edge's head, dependent and label."""
    nlp = _load(name, json.loads(options))
    bulk, singles = ([text for text, _ in part] for part in json.loads(inputs.read_bytes()))
    read = _READERS[next(each for each in _READERS if nlp.has_pipe(each))]
    found: dict[str, float] = {}
    figures = timing.measure_parsing(
        lambda texts: sum(len(read(doc)) for doc in nlp.pipe(texts)),
        singles,
        bulk,
        stages.watch(nlp, found),
    )
    found["reading"] = figures["seconds"] - sum(found.values())
    if name == "en_dm":
        figures["facts"] = _time_facts(nlp, singles[0], bulk)
    return figures | {stages.PREFIX + stage: seconds for stage, seconds in found.items()}


def _load(name: str, options: dict[str, Any]) -> Language:
    if "_core_" in name:
        return spacy.load(name, **options)
    import spacy_sdp

    return spacy_sdp.load(name, **options)


def _time_facts(nlp: Language, first: str, texts: list[str]) -> float:
    nlp(first)._.semantic_graph.facts()
    docs = list(nlp.pipe(texts))
    return timing.seconds(lambda: sum(len(doc._.semantic_graph.facts()) for doc in docs))


def _triples(edges: Iterable[Any]) -> list[tuple]:
    return [(edge.head, edge.dependent, edge.label) for edge in edges]


def _read_syntax(doc: Doc) -> list[tuple]:
    return [(word.head, word, word.dep_) for word in doc]


_READERS = {  # by component, of which the first that a pipeline has counts
    "semantic_parser": lambda doc: _triples(doc._.semantic_graph.edges),
    "dialogue_parser": lambda doc: _triples(doc._.dialogue_tree.edges),
    "parser": _read_syntax,
}

if __name__ == "__main__":
    step: Any = {"train": train, "parse": parse}[sys.argv[1]]
    timing.report(step(Path(sys.argv[2]), *sys.argv[3:]))
