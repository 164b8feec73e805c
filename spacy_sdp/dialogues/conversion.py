"""From plain dialogues to Docs, and back."""

import numpy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.core import Arc, positions_of, sentence_starts
from spacy_sdp.dialogues.edus import TurnEdus, read_edus, write_edus
from spacy_sdp.dialogues.links import read_links, write_links
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.dialogues.signals import read_signals, write_signals
from spacy_sdp.dialogues.turns import get_dialogue_id, join_turns, place_turns, turn_words
from spacy_sdp.dialogues.view import get_tree, set_tree


def dialogue_to_doc(nlp: Language, dialogue: Dialogue, *, annotated: bool = True) -> Doc:
    """A Doc with the turns and, if `annotated`, their EDUs, signals, tree and links.

    The pipeline tokenizes the turns that have no words yet.
    """
    doc = join_turns(nlp, dialogue.turns, dialogue.id)
    if annotated and dialogue.links:
        write_links(doc, dialogue.links)
    if not annotated or not dialogue.words:
        return doc
    turns = turn_words(doc)
    edus = [TurnEdus(turn.edus, given=True) if turn.edus else None for turn in dialogue.turns]
    write_edus(doc, turns, edus)
    signals = [
        [(edu, {name: 1.0}) for edu, name in zip(turn.edus or [], turn.signals or [], strict=False)]
        for turn in dialogue.turns
    ]
    write_signals(doc, turns, signals)
    if dialogue.arcs or dialogue.turn_roots:
        tokens = numpy.concatenate(turns).tolist()
        edges = [(tokens[head], tokens[dep], *rest) for head, dep, *rest in dialogue.arcs]
        set_tree(doc, edges, [tokens[root] for root in dialogue.turn_roots])
    return doc


def doc_to_dialogue(doc: Doc) -> Dialogue:
    """A Doc's turns, EDUs, signals and tree as a plain record."""
    turns = turn_words(doc)
    signals = read_signals(doc)
    dialogue = Dialogue([], id=get_dialogue_id(doc), links=read_links(doc))
    for placed, words, edus in zip(place_turns(doc), turns, read_edus(doc, turns), strict=True):
        text = doc[placed.tokens.start : placed.tokens.stop].text
        turn = Turn(placed.speaker, text, [doc[token].text for token in words], **placed.details)
        if edus:
            turn.edus = list(edus.starts)
            scores = [signals[token] for token in words[edus.starts].tolist()]
            turn.signals = [max(s, key=s.__getitem__) for s in scores] if all(scores) else None
        dialogue.turns.append(turn)
    starts = set(sentence_starts(doc))
    sentences = [positions_of(starts, words) for words in turns]
    if any(len(each) > 1 for each in sentences):
        for turn, each in zip(dialogue.turns, sentences, strict=True):
            turn.sentences = each or None
    if tree := get_tree(doc):
        places = {token: n for n, token in enumerate(numpy.concatenate(turns).tolist())}
        dialogue.turn_roots = [places[root.i] for root in tree.turn_roots]
        dialogue.arcs = [
            Arc(places[head.i], places[dependent.i], label, score)
            for head, dependent, label, score in tree.edges
        ]
    return dialogue
