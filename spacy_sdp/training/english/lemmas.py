"""Mends the lemmas of spaCy's English rules, such as "serie" and "masse", from a dictionary."""

from functools import cache

from spacy.tokens import Doc

_INFLECTED = {"NNS": "NOUN"} | dict.fromkeys(["VBD", "VBG", "VBN", "VBZ"], "VERB")


def mend_lemmas(doc: Doc) -> Doc:
    for token in doc:
        known = token.tag_ in _INFLECTED and _look_up(token.lower_, _INFLECTED[token.tag_])
        if known and token.tag_ == "NNS":  # the shortest is "tax", and not "taxis"
            token.lemma_ = min(known, key=lambda lemma: (lemma == token.lower_, len(lemma)))
        elif known and token.lemma_.lower() not in known:
            token.lemma_ = known[0]
    return doc


@cache
def _look_up(word: str, pos: str) -> tuple[str, ...]:
    from lemminflect import getAllLemmas  # of the train extra

    return getAllLemmas(word, pos).get(pos, ()) if word.isalpha() else ()
