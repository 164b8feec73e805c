"""A pipeline's scores on a test set."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_sdp.graphs import formats, score_graphs, to_doc, to_sentences
from spacy_sdp.training.syntax import only_words

_PARAGRAPH_SENTENCES = 10


def measure(nlp: Language, path: Path, *, from_text: bool) -> dict[str, dict[str, float]]:
    """Scores with gold tokens and, `from_text`, for raw sentences and for running text.

    A pipeline with a tagger of its own doesn't get the corpus's tags, which that would keep.
    """
    gold = list(formats.read(path))
    docs = (to_doc(nlp.vocab, [sentence], graph_key=None) for sentence in gold)
    inputs: dict[str, Iterable[Doc | str]] = {
        "gold_tokens": (only_words(doc) if nlp.has_pipe("tagger") else doc for doc in docs)
    }
    if from_text:
        texts = [sentence.text for sentence in gold]
        inputs["raw_sentences"] = texts
        inputs["raw_paragraphs"] = map(" ".join, minibatch(texts, _PARAGRAPH_SENTENCES))
    return {
        name: score_graphs(gold, (s for doc in nlp.pipe(own) for s in to_sentences(doc))).to_dict()
        for name, own in inputs.items()
    }


def save_scores(scores: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(path, scores)
