"""English synonyms from WordNet, inflected like the word that they replace."""

from functools import lru_cache
from typing import NamedTuple

import numpy
from spacy.tokens import Token
from spacy.vocab import Vocab
from thinc.api import to_numpy

from spacy_sdp.core import SdpError

# Penn Treebank tags, and their parts of speech in WordNet.
_PARTS_OF_SPEECH = {
    **dict.fromkeys(["NN", "NNS"], "n"),
    **dict.fromkeys(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"], "v"),
    **dict.fromkeys(["JJ", "JJR", "JJS"], "a"),
    **dict.fromkeys(["RB", "RBR", "RBS"], "r"),
}


class Synonym(NamedTuple):
    form: str
    lemma: str


class Synonyms:
    """Chooses the synonym nearest by word vector or, without vectors, WordNet's first."""

    def __init__(self, vocab: Vocab) -> None:
        advice = "Or set contrastive.synonyms to false."
        try:
            from lemminflect import getInflection
            from nltk.corpus import wordnet

            wordnet.ensure_loaded()
        except ImportError as error:
            raise SdpError(f"Synonyms need `pip install spacy-sdp[train]`. {advice}") from error
        except LookupError as error:
            raise SdpError(
                f"Synonyms need `python -m nltk.downloader wordnet`. {advice}"
            ) from error
        self._vocab, self._wordnet, self._inflect = vocab, wordnet, getInflection
        self._find = lru_cache(maxsize=1 << 16)(self._nearest)

    def __call__(self, token: Token) -> Synonym | None:
        if token.tag_ not in _PARTS_OF_SPEECH or token.is_stop or not token.is_alpha:
            return None
        found = self._find(token.lemma_.lower() or token.lower_, token.tag_)
        if found and token.text[0].isupper():
            recase = str.upper if token.is_upper else str.capitalize
            return found._replace(form=recase(found.form))
        return found

    def _nearest(self, lemma: str, tag: str) -> Synonym | None:
        synsets = self._wordnet.synsets(lemma, _PARTS_OF_SPEECH[tag])
        names = dict.fromkeys(name for synset in synsets for name in synset.lemma_names())
        words = [name for name in names if name.isalpha() and name.islower() and name != lemma]
        for word in sorted(words, key=lambda word: -self._similarity(lemma, word)):
            # No guesses: "beautiful" has no comparative of one word.
            if forms := self._inflect(word, tag, inflect_oov=False):
                return Synonym(forms[0], word)
        return None

    def _similarity(self, word: str, other: str) -> float:
        if not (self._vocab.has_vector(word) and self._vocab.has_vector(other)):
            return -1.0
        a, b = (to_numpy(self._vocab.get_vector(each)) for each in (word, other))
        return float(a @ b / (numpy.linalg.norm(a) * numpy.linalg.norm(b) or 1))
