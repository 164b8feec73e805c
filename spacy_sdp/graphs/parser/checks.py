"""Errors and warnings for graphs that are missing, and for Docs without sentences."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core import SdpError, warn
from spacy_sdp.graphs.view import gold_key, graph_keys

_SENTENCE_ENDS = {".", "!", "?", "。", "！", "？"}


def require_gold(name: str, graph_key: str, examples: Sequence[Example]) -> None:
    """Refuse a batch with no graphs at all, and warn of examples that can't be learned from."""
    worded = [eg for eg in examples if not all(token.is_space for token in eg.reference)]
    if all(gold_key(example.reference, graph_key) for example in worded):
        return
    if not any(graph_keys(example.reference) for example in worded):
        raise no_gold_error(name, graph_key, worded)
    warn(f"'{name}' skips the examples that have no graph under {graph_key!r} or the default key.")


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


def warn_of_missing_sentences(name: str, docs: Iterable[Doc]) -> None:
    for doc in docs:
        if not doc.has_annotation("SENT_START") and any(
            mark.text in _SENTENCE_ENDS and word.is_alpha and not word.is_lower
            for mark, word in pairwise(token for token in doc if not token.is_space)
        ):
            warn(
                f"'{name}' takes a Doc without sentence boundaries as one sentence, and this one "
                "seems to have several. Put a sentencizer, a senter or a parser before it."
            )
            return
