"""Errors and warnings for pipelines and data that would otherwise give quiet nonsense."""

import warnings
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core.errors import SdpError, SdpWarning
from spacy_sdp.core.words import space_mask
from spacy_sdp.ml.gold import align_tokens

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
        warnings.warn(
            f"The tokenizer splits {share:.0%} of the gold words differently, and '{name}' learns "
            "nothing from those. Use a tokenizer that matches the corpus, or its gold tokens.",
            SdpWarning,
            stacklevel=2,
        )


def long_word_share(docs: Iterable[Doc]) -> float:
    """The share of alphabetic tokens that have several characters."""
    lengths = [len(token) for doc in docs for token in doc if token.is_alpha]
    return sum(length > 1 for length in lengths) / max(len(lengths), 1)


def warn_of_characters(name: str, docs: Iterable[Doc], trained_share: float) -> None:
    """Warn of a run of single characters that the training data's words would hardly ever give."""
    n_words = 0
    for doc in docs:
        for token in doc:
            if token.is_alpha and len(token) > 1:
                return
            n_words += token.is_alpha and not token.whitespace_
    if n_words >= 4 and (1 - trained_share) ** n_words < 0.02:
        warnings.warn(
            f"'{name}' was trained on words, but these tokens are single characters. Give the "
            "pipeline a word segmenter like the training corpus's, or pass Docs made of words.",
            SdpWarning,
            stacklevel=2,
        )
