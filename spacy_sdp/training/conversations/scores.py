"""The figures of the bundled dialogue pipelines."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_sdp.core.schemes import UD_CDDT
from spacy_sdp.dialogues import Dialogue, score_dialogues
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.training.conversations import treebanks
from spacy_sdp.training.corpora import replies
from spacy_sdp.training.corpora.dialogues import DIALOGUES
from spacy_sdp.training.corpora.sources import ASSETS
from spacy_sdp.training.dialogue.runs import parse
from spacy_sdp.training.measuring import save_scores

Scores = dict[str, dict[str, float | None]]  # by corpus

_CORPORA = {"en": ("stac", "molweni", "msdc", "irc"), "zh": ("moddp",)}
_SHOWN = ("inner_las", "inter_las", "edu_f", "link_f", "previous_turn_f", "qa_f", "question_mark_f")


def evaluate(nlp: Language) -> Scores:
    """On those corpora that are in assets/."""
    lang = nlp.meta["lang"]
    sets = {name: replies.read(name, "dev") for name in _CORPORA.get(lang, ())}
    sets["written"] = replies.read_written(lang, "dev")
    scores = {name: _score(gold, parse(nlp, gold)) for name, gold in sets.items() if gold}
    if lang == "en" and (ASSETS / "gum").is_dir():
        gold = list(map(treebanks.by_turns, treebanks.read_rst("gum", "test")))
        for name, raw in {"gum": False, "gum_raw_text": True}.items():
            found = parse(nlp, gold, raw=raw)
            scores[name] = score_dialogues(
                gold, found, discourse_labels=UD_CDDT.relations
            ).to_dict()
    return scores


def cross_validate(pipelines: Mapping[str, Path]) -> Scores:
    """Each split's pipeline on its test dialogues, given their words, and all of them pooled."""
    scores, gold, found = {}, [], []
    for split, path in pipelines.items():
        gold += (test := list(dialogue_formats.read(DIALOGUES / split / "test.conllu")))
        found += (own := parse(spacy.load(path), test))
        scores[split] = _score(test, own)
    return scores | {"all": _score(gold, found)}


def _score(gold: Sequence[Dialogue], found: Sequence[Dialogue]) -> dict[str, float | None]:
    return score_dialogues(gold, found).to_dict(replies=True)


def report(scores: Scores, output: Path) -> None:
    for name, own in scores.items():
        shown = (
            f"{key} {100 * value:.1f}" for key in _SHOWN if (value := own.get(key)) is not None
        )
        print(f"{name}:", ", ".join(shown))
    save_scores(scores, output)
