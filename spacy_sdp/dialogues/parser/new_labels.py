"""The labels that gold dialogues have, and a trained parser doesn't."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_sdp.dialogues.conversion import doc_to_dialogue
from spacy_sdp.dialogues.links import read_links
from spacy_sdp.dialogues.schemes import LabelCounts
from spacy_sdp.dialogues.view import tree_labels


class NewLabels(NamedTuple):
    labels: set[str]
    relations: list[str]  # those of them that mostly join EDUs or turns


def find_new_labels(docs: Iterable[Doc], known: Collection[str]) -> NewLabels:
    counts = LabelCounts()
    for doc in docs:
        links = [link.label for link in read_links(doc) if link.label]
        if tree_labels(doc).union(links).difference(known):
            counts.add(doc_to_dialogue(doc))
            counts.labels.update(links)
            counts.between.update(links)
    new = counts.labels.difference(known)
    return NewLabels(new, sorted(n for n in new if counts.between[n] > counts.inside[n]))
