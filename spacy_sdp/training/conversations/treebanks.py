"""GUM, EWT, CODT and GCDT, as trees in the labels of the bundled pipelines."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from spacy_sdp.core import Arc
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.adapting import by_turns as by_turns
from spacy_sdp.dialogues.adapting import map_relations
from spacy_sdp.dialogues.formats import rsd
from spacy_sdp.dialogues.pre_transformation import rule_pipeline, transform_treebank
from spacy_sdp.dialogues.records import join_words
from spacy_sdp.dialogues.schemes import DEFAULT_SIGNAL
from spacy_sdp.dialogues.transformation import Transformation
from spacy_sdp.files import tables
from spacy_sdp.training.conversations import connectives
from spacy_sdp.training.conversations.pieces import sentences
from spacy_sdp.training.corpora import rst
from spacy_sdp.training.corpora.sources import ASSETS

_CLAUSES = ("acl", "advcl", "ccomp", "conj", "csubj", "parataxis")
_ASIDES = ("appos", "dep", "discourse", "list", "punct", "reparandum", "vocative")
_SAME_IN_CHINESE = ("cause", "cond", "cont", "enbm")
_SURE_SIGNALS = {
    "attr": ["说", "表示", "认为", "指出"],
    "cond": connectives.CHINESE.leading["cond"],
    "enbm": ["以便", "以免"],
    "temp": ["然后", "随后", "接着"],
}


def read_rst(name: str, split: str) -> list[Dialogue]:
    paths = rst.find(name).files(ASSETS / name, split)
    return [map_relations(rsd.join(path, Counter())) for path in paths]


def read_ewt() -> Iterator[Dialogue]:
    """EWT has no EDUs, so its arcs that might join two, or belong to either, are left out."""
    for block in tables.read_blocks(ASSETS / "ud-ewt" / "en_ewt-ud-train.conllu"):
        rows = [cells for row in block.rows if (cells := row.cells(10))[0].isdigit()]
        forms = [cells[1] for cells in rows]
        subjects = {int(cells[6]) - 1 for cells in rows if cells[7].startswith(("nsubj", "cop"))}
        clauses = {
            word
            for word, cells in enumerate(rows)
            if cells[7].startswith(_CLAUSES)
            and (cells[7] != "conj" or cells[3] in ("VERB", "AUX") or word in subjects)
        }
        is_simple = not clauses and not {"(", ":", "-", "--"}.intersection(forms)
        sentence = Dialogue([Turn(None, " ".join(forms), forms, [0] if is_simple else None)])
        reports = {int(rows[word][6]) - 1 for word in clauses if rows[word][7] == "ccomp"}
        for word, cells in enumerate(rows):
            if word in clauses | reports or (not is_simple and cells[7] in _ASIDES):
                continue
            if head := int(cells[6]):
                sentence.arcs.append(Arc(head - 1, word, cells[7]))
            else:
                sentence.turn_roots.append(word)
        yield sentence


def read_gcdt() -> Iterator[Dialogue]:
    """The sentences that have a rare relation between two clauses, with only those arcs.

    GCDT's syntax is automatic and in another scheme, and its other EDUs are finer than CDDT's.
    """
    for sentence in sentences(read_rst("gcdt", "train")):
        (turn,), forms = sentence.turns, sentence.words
        commas = [word + 1 for word, form in enumerate(forms) if form in "，；"]
        arcs = []
        for arc in sentence.arcs:
            first, second = sorted(arc[:2])
            n_commas = bisect_right(commas, second) - bisect_right(commas, first)
            if arc.label in _SAME_IN_CHINESE and n_commas == 1:
                # In CDDT, the earlier clause is the head of all but a condition.
                arcs.append(arc if arc.label == "cond" else Arc(first, second, arc.label))
        if arcs and len({arc.dependent for arc in arcs}) == len(arcs):
            yield Dialogue([replace(turn, text=join_words(forms), edus=None)], arcs)


def read_codt(max_length: int) -> list[Dialogue]:
    """The paper's transformation, with only the signal words that are sure."""
    nlp = rule_pipeline()
    detector: Any = nlp.get_pipe("signal_detector")
    detector.lexicon = _SURE_SIGNALS
    paths = sorted((ASSETS / "codt").glob("*-Train-full.conll"))
    found = (each for path in paths for each in dialogue_formats.read(path, "codt"))
    short = (each for each in found if len(each.words) <= max_length)
    transformed = transform_treebank(nlp, short, Transformation(min_span=max_length))
    return connectives.follow_connectives(
        transformed, connectives.CHINESE, [DEFAULT_SIGNAL, "cond"]
    )
