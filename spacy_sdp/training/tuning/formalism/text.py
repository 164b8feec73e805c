"""The text that a parser self-trains on: the user's, and then some that comes with the package."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

ENGLISH = Path(__file__).with_name("english.txt")  # model-written, with its genres shuffled
ENOUGH_WORDS = 85_000  # less of the user's text is topped up
GOLD_WORDS = range(200, 10_000)  # less is a first try, and more needs more text than this
_HYPHENATED = re.compile(r"\w+(?:-\w+)+")


def suits_bundled_text(nlp: Language, n_gold_words: int) -> bool:
    return nlp.lang == "en" and n_gold_words in GOLD_WORDS and not has_transformer(nlp)


def bundled_text(nlp: Language) -> Iterator[Doc]:
    """Corpora differ in whether they split words at hyphens, so every other sentence doesn't."""
    for number, line in enumerate(ENGLISH.read_text("utf-8").splitlines()):
        doc = nlp.make_doc(line)
        with doc.retokenize() as retokenizer:
            for match in _HYPHENATED.finditer(line) if number % 2 else ():
                if word := doc.char_span(*match.span()):
                    retokenizer.merge(word)
        yield doc


def has_transformer(nlp: Language) -> bool:
    """As a component, or inside one."""
    models = (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)
    layers = (node.name for model in models if isinstance(model, Model) for node in model.walk())
    factories = (nlp.get_pipe_meta(name).factory for name in nlp.pipe_names)
    return any("transformer" in name for name in (*factories, *layers))
