"""The `paragraph_splitter` component."""

from spacy.language import Language
from spacy.tokens import Doc


@Language.component("paragraph_splitter", assigns=["token.is_sent_start"])
def split_paragraphs(doc: Doc) -> Doc:
    """Start a sentence after each blank line, unless the Doc says otherwise.

    A sentence splitter that ignores whitespace can't see where a heading ends, and would
    make a sentence of the whitespace that opens a Doc.
    """
    if len(doc) > 1 and doc[0].is_space and doc[1].is_sent_start is None:
        doc[1].is_sent_start = False
    for token in (doc[i + 1] for i in doc.to_array("IS_SPACE")[1:-1].nonzero()[0].tolist()):
        ends_paragraph = token.text.count("\n") > 1 or "\u2029" in token.text
        if ends_paragraph and token.nbor().is_sent_start is None:
            token.nbor().is_sent_start = True
    return doc
