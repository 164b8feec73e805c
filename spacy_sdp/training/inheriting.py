"""Starts a parser from the weights of another, which may have other labels and fewer words."""

from typing import Any

import spacy
from spacy.language import Language
from spacy.util import set_dot_to_object

from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.ml.encoders.vocabulary import Vocabulary
from spacy_sdp.ml.layers.embedding import UNKNOWN
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.pipelines.stacking import PARSER

# The weights that have a row for each label, and where those rows start.
_BY_LABEL = {"label_scorer.linear.": 0, "label_scorer.bilinear": 0, "paths.output.": 1}


def untrained_like(trained: Language, changes: dict[str, Any]) -> Language:
    """A pipeline with only a parser, which has the trained one's config but for dotted changes."""
    settings = trained.config.interpolate()["components"][PARSER]
    for name, value in changes.items():
        set_dot_to_object(settings, name, value)
    nlp = spacy.blank(trained.meta["lang"])
    nlp.add_pipe(settings.pop("factory"), PARSER, config=settings)
    return nlp


def inherit(old: SemanticParser, new: SemanticParser) -> None:
    """Build a parser whose labels and classes are set, with all of the other's weights that fit."""
    for source, node in zip(old.model.walk(), new.model.walk(), strict=True):
        for name, vocabulary in source.attrs.items():
            if isinstance(vocabulary, Vocabulary):
                node.attrs[name].assign(vocabulary.rows)
        if not node.shims:
            continue
        sizes = {"n_labels": len(new.labels), "n_classes": new.classes.size}
        get_shim(node).build(**get_shim(source).cfg | (sizes if node is new.model else {}))
        theirs, ours = (get_shim(each).module.state_dict() for each in (source, node))
        for name in ours.keys() & theirs.keys():
            if not name.startswith("classifier.") or old.classes == new.classes:
                _copy(name, theirs[name], ours[name], old.labels, new.labels)


def _copy(name: str, source: Any, target: Any, old: tuple, new: tuple) -> None:
    first = next((row for start, row in _BY_LABEL.items() if name.startswith(start)), None)
    if first is None:
        target[: len(source)] = source
        target[len(source) :] = source[UNKNOWN]  # an embedding table's further rows
    else:
        target[:first] = source[:first]
        for label in set(old) & set(new):
            target[first + new.index(label)] = source[first + old.index(label)]
