"""Aligning gold, and errors and warnings for what would otherwise give quiet nonsense."""

from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakSet

import numpy
from spacy.attrs import IS_ASCII
from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core import Indices, SdpError, warn
from spacy_sdp.core.words import space_mask, text_of
from spacy_sdp.ml.scripts import Script, foreign_script


def align_tokens(example: Example) -> Indices:
    """For each reference token, the predicted token with the same characters, or -1."""
    reference, predicted = example.reference, example.predicted
    if numpy.array_equal(reference.to_array("ORTH"), predicted.to_array("ORTH")):
        return numpy.arange(len(reference))
    aligned = numpy.full(len(reference), -1)
    to_predicted, to_reference = example.alignment.y2x, example.alignment.x2y
    for token in numpy.flatnonzero(to_predicted.lengths == 1):
        (match,) = to_predicted[int(token)]
        if to_reference.lengths[match] == 1:
            aligned[token] = match
    return aligned


def number_labels(found: Iterable[str], labels: Sequence[str]) -> list[int]:
    numbers = {label: number for number, label in enumerate(labels)}
    try:
        return [numbers[label] for label in found]
    except KeyError as error:
        raise SdpError(
            f"The parser doesn't have the label {error}. Initialize it from examples that have "
            "every label, or give them all in [initialize.components]."
        ) from None


_SOURCES = {
    "TAG": "tags (Token.tag), which a tagger sets",
    "POS": "parts of speech (Token.pos), which a morphologizer or attribute_ruler sets",
    "MORPH": "morphology (Token.morph), which a morphologizer sets",
    "LEMMA": "lemmas (Token.lemma), which a lemmatizer sets",
    "DEP": "a syntax tree (Token.head and Token.dep), which a parser sets",
}


def require_language(name: str, docs: Iterable[Doc]) -> None:
    if not all(doc.vocab.lang for doc in docs):
        raise SdpError(
            f"'{name}' can't read a Doc made with a bare Vocab(), whose words have no lower case, "
            "suffix or shape. Make or load the Doc with nlp.vocab."
        )


_LANGUAGES: dict[str, tuple[str, Script]] = {"en": ("English", "latin"), "zh": ("Chinese", "han")}
_ADVICE = {
    "latin": "For English, use en_dialogue on chats, or en_dm for semantic graphs.",
    "han": "For Chinese, use zh_dialogue.",
    "other": "spacy-sdp has no pipeline for text in that script.",
}
_SAMPLE_LENGTH = 200  # in tokens; only a Doc whose start is foreign is read whole
_checked: WeakSet[Doc] = WeakSet()  # so that of several components, only the first warns


def warn_of_language(docs: Iterable[Doc]) -> None:
    messages = {}
    for doc in docs:
        language, own = _LANGUAGES.get(doc.lang_, ("", "other"))
        is_plain = own == "latin" and 0 not in doc.to_array(IS_ASCII).tolist()
        if language and not is_plain and doc not in _checked:
            _checked.add(doc)
            if foreign_script(text_of(doc, _SAMPLE_LENGTH), own) and (
                script := foreign_script(doc.text, own)
            ):
                messages[script] = (
                    f"This pipeline is for {language}, and a text isn't {language}, so its parse "
                    f"means nothing. {_ADVICE[script]}"
                )
    for message in messages.values():
        warn(message)


def require_annotations(name: str, docs: Iterable[Doc], attrs: Iterable[str]) -> None:
    """Most words must have each attribute: a rule may set a few, and a corpus may lack a few."""
    needed = [attr for attr in attrs if attr in _SOURCES]
    for doc in docs if needed else []:
        words = ~space_mask(doc)
        shares = {attr: (doc.to_array(attr)[words] != 0).mean() for attr in needed}
        if missing := [_SOURCES[attr] for attr in needed if shares[attr] <= 0.5]:
            raise SdpError(
                f"'{name}' needs {'; and '.join(missing)}. Put such a component before it. In "
                "training, list that in annotating_components, or take the corpus's own "
                "annotations with the `keep` setting of spacy_sdp.Corpus.v1."
            )


def warn_of_misalignment(name: str, examples: Sequence[Example]) -> None:
    matched = sum(int((align_tokens(example) >= 0).sum()) for example in examples)
    share = 1 - matched / sum(len(example.reference) for example in examples)
    if share > 0.2:
        warn(
            f"The tokenizer splits {share:.0%} of the gold words differently, and '{name}' learns "
            "nothing from those. Use a tokenizer that matches the corpus, or its gold tokens."
        )


def long_word_share(docs: Iterable[Doc]) -> float:
    """The share of alphabetic tokens that have several characters."""
    lengths = [len(token) for doc in docs for token in doc if token.is_alpha]
    return sum(length > 1 for length in lengths) / max(len(lengths), 1)


# Tokenizers that find words. A component doesn't know its pipeline's, but they share a vocab.
word_segmenters: WeakSet[Any] = WeakSet()


def warn_of_characters(name: str, docs: Sequence[Doc], trained_share: float) -> None:
    """Warn of a run of single characters that the training data's words would hardly ever give."""
    if any(map(_has_long_word, docs)):
        return
    n_words = sum(token.is_alpha and not token.whitespace_ for doc in docs for token in doc)
    if n_words >= 4 and (1 - trained_share) ** n_words < 0.02 and not all(map(_is_segmented, docs)):
        warn(
            f"'{name}' was trained on words, but these tokens are single characters. Give the "
            "pipeline a word segmenter like the training corpus's, or pass Docs made of words."
        )


def _has_long_word(doc: Doc) -> bool:
    return any(token.is_alpha and len(token) > 1 for token in doc)


def _is_segmented(doc: Doc) -> bool:
    """Whether the pipeline's own word segmenter finds only single characters too."""
    own = [each for each in word_segmenters if each.vocab is doc.vocab]
    return any(each.is_trained and not _has_long_word(each(doc.text)) for each in own)
