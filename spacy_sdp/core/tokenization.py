"""Tokenizing raw text in time that grows linearly with its length."""

import re
from itertools import pairwise

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

_LONG_RUN = re.compile(r"(?<!\S)\S{1001,}")
_PIECE_LENGTH = 100


def tokenize(nlp: Language, text: str) -> Doc:
    """As `nlp.make_doc`, but a very long run without whitespace is cut up first.

    spaCy's tokenizer rereads a run for each mark that it takes off an end.
    """
    runs = _LONG_RUN.finditer(text) if isinstance(nlp.tokenizer, Tokenizer) else []
    cuts = [cut for run in runs for cut in range(*run.span(), _PIECE_LENGTH)[1:]]
    if not cuts:
        return nlp.make_doc(text)
    pieces = [nlp.make_doc(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    return Doc.from_docs(pieces, ensure_whitespace=False, attrs=["NORM"])
