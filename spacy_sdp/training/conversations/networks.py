"""The pipelines that a recipe trains, before they have learned anything."""

from typing import Any

import spacy
from spacy.language import Language
from spacy.vectors import Vectors

from spacy_sdp.core.schemes import Scheme
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues.parser.model import fixed_vectors
from spacy_sdp.dialogues.transformation import ROOT
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.pipelines import require
from spacy_sdp.training.configs import read_config
from spacy_sdp.training.conversations import frozen
from spacy_sdp.training.conversations.lessons import PARSER, make_example

_TEACHER_WIDTH = 320


def untrained(
    lang: str,
    scheme: Scheme,
    lexicon: dict[str, list[str]],
    sample: Dialogue,
    *,
    vectors: str | None = None,
    encoder_of: Any = None,
    transformer: str | None = None,
) -> Language:
    """A teacher on a transformer, or a student with a pipeline's vectors or a component's encoder.

    sample: a dialogue with a whole tree.
    """
    config = read_config(f"conversations/{lang}")
    config["components"][PARSER]["discourse_labels"] = list(scheme.relations)
    if transformer:
        config["components"]["edu_segmenter"] = {"factory": "edu_segmenter"}
        layers = config["components"][PARSER]["model"]["tok2vec"]
        layers["embed"] = frozen.config(transformer, _TEACHER_WIDTH)
        layers["encode"].update(width=_TEACHER_WIDTH, depth=2, dropout=0.25)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    if vectors:
        folder = spacy.util.get_package_path(str(require(vectors)))
        nlp.vocab.vectors.from_disk(next(folder.glob("*/vocab")))
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline]
    segmenter, detector, parser = pipes
    examples = [make_example(nlp, sample)]
    segmenter.initialize(lambda: examples)
    detector.lexicon = lexicon
    parser.initialize(lambda: examples, labels=[each for each in scheme.glossary if each != ROOT])
    if encoder_of:
        parser.model.get_ref("tok2vec").from_bytes(encoder_of.model.get_ref("tok2vec").to_bytes())
        width = fixed_vectors(parser.model).table.shape[1]  # type: ignore[union-attr]
        get_shim(parser.model).build(**get_shim(parser.model).cfg | {"vectors_width": width})
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings)  # the layers have their own copies
    return nlp
