"""The sentences of many genres, without graphs, that en_dm learns from its teacher."""

import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_sdp.files.lines import read_lines
from spacy_sdp.pipelines import load
from spacy_sdp.training.corpora import graphs as corpora
from spacy_sdp.training.corpora import rst
from spacy_sdp.training.corpora.sources import ASSETS, Upstream, fetch
from spacy_sdp.training.corpora.text import paragraphs, redwoods_items

_PROSE = {"oanc.txt.gz": 0.33, "litbank.txt.gz": 0.42, "onestop.txt": 1.0}  # the share of each
_SGD_PIN = (
    "google-research-datasets/dstc8-schema-guided-dialogue@e852981ae34990f4358979625854259302feaa78"
)
_SGD = Upstream("sgd", _SGD_PIN, ("train/dialogues_*.json*",))
_SGD_TURNS = 6000
_LENGTHS = range(2, 56)
_TEXT = "# text = "


def mixed_sentences(source: str) -> list[str]:
    """Distinct sentences in random order, none of which Redwoods holds out."""
    rng = random.Random(0)
    passages = [*paragraphs(source, _PROSE, rng), *rng.sample(_task_turns(source), _SGD_TURNS)]
    splitter = load("en_dm", exclude=["semantic_parser"])
    split = (each for doc in splitter.pipe(passages) for each in doc.sents)
    found = {each.text.strip() for each in split if len(each) in _LENGTHS}
    found.update(_treebank_text(source), _unanalysed(source))
    found -= {item.text for item in redwoods_items(source, corpora.HELD_OUT)}
    sentences = sorted(filter(None, found))
    rng.shuffle(sentences)
    return sentences


def _task_turns(source: str) -> list[str]:
    fetch(_SGD, source)
    paths = sorted((ASSETS / _SGD.folder).glob(_SGD.patterns[0]))
    dialogues = (each for path in paths for each in json.loads("".join(read_lines(path))))
    return sorted({turn["utterance"] for dialogue in dialogues for turn in dialogue["turns"]})


def _treebank_text(source: str) -> Iterator[str]:
    """The training sentences of EWT and GUM."""
    ewt, gum = corpora.find("ewt").upstream, rst.find("gum")
    assert ewt
    fetch(ewt, source)
    fetch(gum.upstream, source)
    folder = ASSETS / gum.upstream.folder
    paths = [folder / "dep" / f"{path.stem}.conllu" for path in gum.files(folder, "train")]
    return _comments([ASSETS / ewt.folder / "en_ewt-ud-train.conllu", *paths])


def _comments(paths: Iterable[Path]) -> Iterator[str]:
    lines = (line for path in paths for line in read_lines(path))
    return (line.removeprefix(_TEXT).strip() for line in lines if line.startswith(_TEXT))


def _unanalysed(source: str) -> Iterator[str]:
    """The news sentences that have no gold graph."""
    return (item.text for item in redwoods_items(source, corpora.NEWS) if not item.mrs)
