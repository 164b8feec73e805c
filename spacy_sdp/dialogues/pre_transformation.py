"""PreTran: giving a syntactic treebank discourse arcs (Jiang et al., 2023, section 3.1)."""

from collections.abc import Callable, Iterable, Iterator

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.core import Arc, SdpError
from spacy_sdp.dialogues.conversion import dialogue_to_doc, doc_to_dialogue
from spacy_sdp.dialogues.records import DISCOURSE_LABELS, Dialogue
from spacy_sdp.dialogues.signals import Scores, read_signals
from spacy_sdp.dialogues.transformation import ROOT, TurnTree
from spacy_sdp.dialogues.turns import turn_words


def rule_pipeline() -> Language:
    """The paper's segmentation rule and lexicon."""
    nlp = spacy.blank("zh")
    nlp.add_pipe("edu_segmenter")
    nlp.add_pipe("signal_detector")
    return nlp


def transform_treebank(
    nlp: Language, treebank: Iterable[Dialogue], transform: Callable[[TurnTree], None]
) -> Iterator[Dialogue]:
    """Transform each turn's tree, with the EDUs and signals that the pipeline finds."""
    pairs = ((dialogue_to_doc(nlp, each, annotated=False), each) for each in treebank)
    for doc, dialogue in nlp.pipe(pairs, as_tuples=True):
        incoming = {arc.dependent: arc for arc in dialogue.arcs}
        signals = read_signals(doc)
        trees = _turn_trees(doc, dialogue, signals)
        for words, tree in zip(dialogue.ranges, trees, strict=True):
            old_root = tree.heads.index(-1) if -1 in tree.heads else None
            link = incoming.pop(words[old_root], None) if old_root is not None else None
            transform(tree)
            dialogue.turn_roots = [root for root in dialogue.turn_roots if root not in words]
            for word, head, label in zip(words, tree.heads, tree.labels, strict=True):
                if head == -1:
                    dialogue.turn_roots.append(word)
                    incoming.pop(word, None)
                    if link:
                        incoming[word], link = link._replace(dependent=word), None
                elif head is not None:
                    incoming[word] = Arc(words[head], word, label)
        dialogue.arcs = [incoming[word] for word in sorted(incoming)]
        dialogue.find_edus(set(DISCOURSE_LABELS).union(*signals))
        yield dialogue


def _turn_trees(doc: Doc, dialogue: Dialogue, signals: list[Scores]) -> list[TurnTree]:
    incoming = {arc.dependent: arc for arc in dialogue.arcs}
    trees = []
    turns = zip(doc_to_dialogue(doc).turns, dialogue.ranges, turn_words(doc), strict=True)
    for turn, words, tokens in turns:
        if words and not turn.signals:
            raise SdpError("The pipeline must have an edu_segmenter and a signal_detector.")
        tree = TurnTree(turn.words or [], [], [], turn.edus or [], [signals[t] for t in tokens])
        for word in words:
            arc = None if word in dialogue.turn_roots else incoming.get(word)
            no_head = -1 if word in dialogue.turn_roots else None
            tree.heads.append(arc.head - words.start if arc else no_head)
            tree.labels.append(arc.label if arc else ROOT)
        trees.append(tree)
    return trees
