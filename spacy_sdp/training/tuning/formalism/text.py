"""The text that a parser self-trains on: the user's, and then some that comes with the package."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

ENGLISH = Path(__file__).with_name("english.txt")  # model-written, with its genres shuffled
ENOUGH_WORDS = 70_000  # less of the user's text is topped up
GOLD_WORDS = range(200, 10_000)  # less is a first try, and more needs more text than this


def suits_bundled_text(nlp: Language, n_gold_words: int) -> bool:
    return nlp.lang == "en" and n_gold_words in GOLD_WORDS and not has_transformer(nlp)


def bundled_text(nlp: Language) -> Iterator[Doc]:
    return map(nlp.make_doc, ENGLISH.read_text("utf-8").splitlines())


def has_transformer(nlp: Language) -> bool:
    """As a component, or inside one."""
    models = (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)
    layers = (node.name for model in models if isinstance(model, Model) for node in model.walk())
    factories = (nlp.get_pipe_meta(name).factory for name in nlp.pipe_names)
    return any("transformer" in name for name in (*factories, *layers))
