"""The `paragraph_splitter` component."""

from spacy.language import Language
from spacy.tokens import Doc


@Language.component("paragraph_splitter", assigns=["token.is_sent_start"])
def split_paragraphs(doc: Doc) -> Doc:
    """Start a sentence after each blank line, unless the Doc says otherwise.

    A sentence splitter that ignores whitespace can't see where a heading ends, and would
    make a sentence of the whitespace that opens a Doc.
    """
    for space in [token for token in doc if token.is_space]:
        if space.i + 1 < len(doc) and space.nbor().is_sent_start is None:
            if space.i == 0:
                space.nbor().is_sent_start = False
            elif space.text.count("\n") > 1 or "\u2029" in space.text:
                space.nbor().is_sent_start = True
    return doc
