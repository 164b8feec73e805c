"""Errors and warnings for pipelines and data that would otherwise give quiet nonsense."""

import warnings
from collections.abc import Iterable, Sequence
from itertools import pairwise
from weakref import WeakKeyDictionary

from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.annotations import gold_key, graph_keys
from spacy_sdp.annotations.words import space_mask
from spacy_sdp.components.gold import align_tokens
from spacy_sdp.errors import SdpError, SdpWarning

_SOURCES = {
    "TAG": "tags (Token.tag), which a tagger sets",
    "POS": "parts of speech (Token.pos), which a morphologizer or attribute_ruler sets",
    "MORPH": "morphology (Token.morph), which a morphologizer sets",
    "LEMMA": "lemmas (Token.lemma), which a lemmatizer sets",
    "DEP": "a syntax tree (Token.head and Token.dep), which a parser sets",
}


_SENTENCE_ENDS = {".", "!", "?", "。", "！", "？"}

_writers: WeakKeyDictionary[Doc, dict[str, str]] = WeakKeyDictionary()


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


def require_gold(name: str, graph_key: str, examples: Sequence[Example]) -> None:
    """Refuse a batch with no graphs at all, and warn of examples that can't be learned from."""
    worded = [eg for eg in examples if not all(token.is_space for token in eg.reference)]
    if all(gold_key(example.reference, graph_key) for example in worded):
        return
    if not any(graph_keys(example.reference) for example in worded):
        raise no_gold_error(name, graph_key, worded)
    warnings.warn(
        f"'{name}' skips the examples that have no graph under {graph_key!r} or the default key.",
        SdpWarning,
        stacklevel=2,
    )


def no_gold_error(name: str, graph_key: str, examples: Sequence[Example]) -> SdpError:
    keys = sorted({key for example in examples for key in graph_keys(example.reference)})
    if not keys:
        cause = (
            "no example has a graph. Save a DocBin with store_user_data=True, and read it with "
            "spacy_sdp.Corpus.v1: spaCy's reader drops graphs with max_length or gold_preproc, "
            "as its augmenters do"
        )
    elif any(gold_key(example.reference, graph_key) for example in examples):
        cause = "the graphs have no edges. In CoNLL-U, they are read from the DEPS column"
    else:
        cause = f"its graph_key is {graph_key!r}, and the graphs are under {', '.join(keys)}"
    return SdpError(f"'{name}' has nothing to learn from: {cause}.")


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


def warn_of_missing_sentences(name: str, docs: Iterable[Doc]) -> None:
    for doc in docs:
        if not doc.has_annotation("SENT_START") and any(
            mark.text in _SENTENCE_ENDS and word.is_alpha and not word.is_lower
            for mark, word in pairwise(token for token in doc if not token.is_space)
        ):
            warnings.warn(
                f"'{name}' takes a Doc without sentence boundaries as one sentence, and this one "
                "seems to have several. Put a sentencizer, a senter or a parser before it.",
                SdpWarning,
                stacklevel=2,
            )
            return


def warn_of_overwriting(name: str, graph_key: str, doc: Doc) -> None:
    writers = _writers.setdefault(doc, {})
    if writers.get(graph_key, name) != name:
        warnings.warn(
            f"'{name}' replaces the graph of '{writers[graph_key]}', since both have the graph_key "
            f"{graph_key!r}. Give one another, as in nlp.get_pipe({name!r}).graph_key = 'psd'.",
            SdpWarning,
            stacklevel=2,
        )
    writers[graph_key] = name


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
