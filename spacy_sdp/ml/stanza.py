"""Stanza as a pipeline's source of words, tags and trees, through spacy-stanza."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer

from spacy_sdp.core import SdpError, sentence_words

_TRUST_PICKLES = "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"


@registry.tokenizers("spacy_sdp.Stanza.v1")
def make_stanza_tokenizer(
    folder: str | None = None, options: dict[str, Any] | None = None
) -> Callable[[Language], "StanzaTokenizer"]:
    """folder: where Stanza's models are, if not in its default place.
    options: further arguments of `stanza.Pipeline`.
    """
    return partial(StanzaTokenizer, folder=folder, options=options or {})


class StanzaTokenizer(DummyTokenizer):
    def __init__(self, nlp: Language, *, folder: str | None, options: dict[str, Any]) -> None:
        try:
            import spacy_stanza
            import stanza
        except ImportError as error:
            raise SdpError("Stanza needs `pip install spacy-sdp[stanza]`.") from error
        settings = {"download_method": None, "logging_level": "ERROR"} | options
        try:
            with trusting_pickles():
                self._stanza = stanza.Pipeline(
                    nlp.lang, **settings | ({"dir": folder} if folder else {})
                )
        except FileNotFoundError as error:
            raise SdpError(f"Stanza's models are missing. Run stanza.download: {error}") from error
        self._convert = spacy_stanza.tokenizer.StanzaTokenizer(self._stanza, nlp.vocab)

    def __call__(self, text: str) -> Doc:
        return self._convert(text)

    def annotate(self, doc: Doc) -> Doc:
        """Parse the Doc's own words and sentences."""
        sentences = [[doc[word].text for word in words] for words in sentence_words(doc)]
        if sum(map(len, sentences)) < len(doc):
            raise SdpError(f"Stanza can't keep the whitespace tokens of {doc.text[:40]!r}.")
        lines = (" ".join("_".join(word.split()) for word in words) for words in sentences)
        settings = self._stanza.processors["tokenize"].config
        before, settings["pretokenized"] = settings.get("pretokenized"), True
        try:
            return self._convert("\n".join(lines))
        finally:
            settings["pretokenized"] = before


@contextmanager
def trusting_pickles() -> Iterator[None]:
    """Stanza's model files are pickles, which PyTorch refuses. Allow them inside the block only."""
    before = os.environ.get(_TRUST_PICKLES)
    os.environ[_TRUST_PICKLES] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ[_TRUST_PICKLES]
        else:
            os.environ[_TRUST_PICKLES] = before
