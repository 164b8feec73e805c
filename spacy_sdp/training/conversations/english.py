"""The recipe of en_dialogue.

A teacher learns from the treebanks and parses chats. The student starts from en_dm's encoder and
learns from all of those. Then, with its encoder fixed, it learns the links between turns.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from random import Random
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import fix_random_seed

from spacy_sdp.core.schemes import UD_CDDT
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.detector import lexicon
from spacy_sdp.dialogues.schemes import DEFAULT_SIGNAL
from spacy_sdp.pipelines import load
from spacy_sdp.pipelines.stacking import split_capitals
from spacy_sdp.training.bundling import copy_component
from spacy_sdp.training.configs import find_config
from spacy_sdp.training.conversations import connectives, lessons, networks, splitter, treebanks
from spacy_sdp.training.conversations.conjunctions import reworded
from spacy_sdp.training.conversations.group_chats import interleave, vary
from spacy_sdp.training.conversations.pieces import sentences, stretches
from spacy_sdp.training.conversations.typed import addressed, run_on, typed, typed_text
from spacy_sdp.training.corpora import graphs, replies, rst
from spacy_sdp.training.corpora.sources import Upstream
from spacy_sdp.training.dialogue.runs import parse
from spacy_sdp.training.runner import run_step

_WORDS_OF_SIGNALS = {
    signal: own
    for signal, words in lexicon.ENGLISH.items()
    if signal in UD_CDDT.relations and (own := list(filter(str.isascii, words)))
}
_LEXICON = connectives.ENGLISH.add_to(_WORDS_OF_SIGNALS)
_OVERRULED = (DEFAULT_SIGNAL, "bckg", "eval", "joint", "rstm", "temp", "cause", "cond", "cont")
# Of GUM's genres, those whose texts its licence file allows in commercial use.
_FREE_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")
_WORDS, _TURNS = 900, 250  # in a batch
_MAX_LENGTH = 60  # of an unlabelled sentence


@dataclass
class Recipe:
    folder: Path
    transformer: str = "FacebookAI/roberta-base"
    noncommercial: bool = True  # whether to learn from STAC and from all of GUM
    scale: float = 1.0  # of each stage's steps

    @property
    def upstreams(self) -> list[Upstream]:
        linked = ["molweni", "msdc", "irc", *["stac"] * self.noncommercial]
        trees = [rst.find("gum").upstream, graphs.EWT]
        return [*trees, replies.SGD, *(replies.CORPORA[name].upstream for name in linked)]

    def run(self) -> Path:
        """Do the stages that aren't done, and return the pipeline."""
        self.folder.mkdir(parents=True, exist_ok=True)
        stages = [
            self.senter,
            self.teacher,
            self.chats,
            self.student,
            self.conjunctions,
            self.links,
            self.labels,
        ]
        done: list[Path] = [find_config("conversations/en")]
        for stage in stages:
            done.append(run_step(stage, self.folder / stage.__name__, done, self))
        return done[-1]

    def senter(self) -> None:
        fix_random_seed(0)
        rng = Random(0)
        talk = _with_sentences(load("en_dm"), self.written + rng.sample(self.sgd, self._steps(400)))
        treebank = list(splitter.as_turns(self.ewt, rng))
        nlp = splitter.train([*self.gum, *treebank, *talk], self.names, self._steps(1200))
        nlp.to_disk(self.folder / "senter")

    def teacher(self) -> None:
        nlp, rng = self._untrained(self.transformer), Random(0)
        own = list(sentences(self.gum))
        as_typed = rng.sample(self.as_typed, len(self.as_typed) // 6)
        sources = [(0.64, own), (0.12, as_typed), (0.24, rng.sample(self.ewt, len(self.ewt) // 4))]
        course = [(share, lessons.tree_lessons(nlp, each, _WORDS)) for share, each in sources]
        lessons.train_parser(nlp, course, self._steps(1800), 0.002)
        nlp.to_disk(self.folder / "teacher")

    def chats(self) -> None:
        """Have the teacher parse sentences of chats."""
        senter, rng = self._with_senter(spacy.blank("en")), Random(0)
        irc = [turn for log in replies.read("irc", "train") for turn in log.turns if turn.speaker]
        sgd = [turn for dialogue in self.sgd for turn in dialogue.turns]
        turns = [
            *rng.sample(irc, self._steps(5000)),
            *rng.sample(sgd, self._steps(2500)),
            *(turn for dialogue in self.written for turn in dialogue.turns),
        ]
        found = sentences(parse(senter, (Dialogue([turn]) for turn in turns)))
        packs = lessons.packs((each for each in found if len(each.words) <= _MAX_LENGTH), 5000)
        parsed = parse(spacy.load(self.folder / "teacher"), packs)
        connectives.follow_connectives(parsed, connectives.ENGLISH, _OVERRULED)
        dialogue_formats.write(sentences(parsed), self.folder / "chats", "conllu")

    def student(self) -> None:
        """The trees inside sentences."""
        nlp = self._untrained()
        lessons.train_parser(nlp, self._tree_course(nlp), self._steps(4200), 0.002)
        sources = (0.5, list(sentences(self.gum))), (0.2, self.as_typed), (0.3, self.parsed_chats)
        examples = [(share, lessons.segmenter_lessons(nlp, s, _WORDS)) for share, s in sources]
        lessons.train_segmenter(nlp, examples, self._steps(1200), 0.005)
        nlp.to_disk(self.folder / "student")

    def conjunctions(self) -> None:
        """A little more of that, with rare conjunctions."""
        fix_random_seed(0)
        nlp, rng = spacy.load(self.folder / "student"), Random(0)
        short = (s for s in (*sentences(self.gum), *self.parsed_chats) if len(s.words) <= 30)
        found = [typed(s, rng) if rng.random() < 0.3 else s for s in reworded(short, rng)]
        course = [(0.3, lessons.tree_lessons(nlp, found, _WORDS)), *self._tree_course(nlp)]
        lessons.train_parser(nlp, course, self._steps(500), 0.0006)
        nlp.to_disk(self.folder / "conjunctions")

    def _tree_course(self, nlp: Language) -> lessons.Course:
        rng = Random(0)
        ewt = [typed(each, rng) if rng.random() < 0.15 else each for each in self.ewt]
        own = list(sentences(self.gum))
        sources = [(0.42, own), (0.14, self.as_typed), (0.22, ewt), (0.22, self.parsed_chats)]
        return [(share, lessons.tree_lessons(nlp, each, _WORDS)) for share, each in sources]

    def links(self) -> None:
        fix_random_seed(0)
        nlp = self._with_senter(spacy.load(self.folder / "conjunctions"))
        lessons.train_parser(nlp, self.link_course(nlp), self._steps(6500), 0.003)
        nlp.to_disk(self.folder / "links")

    def labels(self) -> None:
        """The labels and the segmenter, on trees in which a sure connective always decides."""
        fix_random_seed(0)
        nlp, rng = spacy.load(self.folder / "links"), Random(0)
        detector: Any = nlp.get_pipe("signal_detector")
        detector.lexicon = _LEXICON
        own = [*sentences(self.gum), *self.as_typed, *self.parsed_chats]
        own = connectives.follow_connectives(own, connectives.ENGLISH, _OVERRULED)
        marked = [s for s in own if any(arc.label in connectives.ENGLISH.leading for arc in s.arcs)]
        marked += reworded((each for each in own * 2 if len(each.words) <= 25), rng)
        sources = rng.sample(own, len(own) // 2), marked
        course = [
            (0.5, [lessons.Encoded.of(nlp, x) for x in lessons.tree_lessons(nlp, each, _WORDS)])
            for each in sources
        ]
        lessons.train_labels(nlp, course, self._steps(1200), 0.002)
        # A signal is lost if the segmenter cuts "as long as" in two.
        examples = [(0.5, lessons.segmenter_lessons(nlp, each, _WORDS)) for each in sources]
        lessons.train_segmenter(nlp, examples, self._steps(400), 0.002)
        nlp.to_disk(self.folder / "labels")

    def link_course(self, nlp: Language) -> lessons.Course:
        rng = Random(0)
        logs = replies.read("irc", "train")
        written = self.written + replies.read_written("en", "links")
        mixed = interleave([written, written, self.sgd], rng)
        sources = [
            (0.17, (part for log in logs for part in stretches(log, 200, 40))),
            (0.3, replies.read("stac", "train") if self.noncommercial else []),
            (0.06, replies.read("molweni", "train")),
            (0.1, replies.read("msdc", "train")),
            (0.14, (_retyped(each, rng) for each in written * 2)),
            (0.16, (_retyped(each, rng) for each in islice(mixed, self._steps(3000)))),
            (0.05, (_retyped(each, rng) for each in rng.sample(self.sgd, self._steps(500)))),
            (0.02, self.gum),
        ]
        return [
            (share, lessons.encoded_lessons(nlp, (vary(each, rng) for each in own), _TURNS))
            for share, own in sources
        ]

    @cached_property
    def gum(self) -> list[Dialogue]:
        return [
            treebanks.by_turns(document)
            for document in treebanks.read_rst("gum", "train")
            if self.noncommercial or (document.id or "").split("_")[1] in _FREE_GENRES
        ]

    @cached_property
    def ewt(self) -> list[Dialogue]:
        return list(treebanks.read_ewt())

    @cached_property
    def sgd(self) -> list[Dialogue]:
        return list(replies.read_sgd())

    @cached_property
    def written(self) -> list[Dialogue]:
        return replies.read_written("en", "train")

    @cached_property
    def parsed_chats(self) -> list[Dialogue]:
        rng, found = Random(0), dialogue_formats.read(self.folder / "chats", "conllu")
        # The teacher takes "ann:" for a heading, so the student gets made-up addresses instead.
        chats = [each for each in found if ":" not in each.words[1:2] and each.words[0][0] != "@"]
        chats += [typed(each, rng) for each in chats if rng.random() < 0.2]
        return chats + [addressed(each, self.names, rng) for each in chats if rng.random() < 0.15]

    @cached_property
    def names(self) -> list[str]:
        """First names and nicknames, as many of each."""
        own = {turn.speaker for dialogue in self.written for turn in dialogue.turns}
        nicks = {turn.speaker for log in replies.read("irc", "train")[:20] for turn in log.turns}
        first, others = (sorted(n for n in each if n and n.isalnum()) for each in (own, nicks))
        return first + Random(0).choices(others, k=len(first))

    @cached_property
    def as_typed(self) -> list[Dialogue]:
        """GUM's shorter sentences as in a chat, alone and run together."""
        rng = Random(0)
        found = [typed(each, rng) for each in sentences(self.gum) if len(each.words) <= 25]
        return found + [each for document in self.gum for each in _run_ons(document, rng)]

    def _untrained(self, transformer: str | None = None) -> Language:
        fix_random_seed(0)
        encoder = None if transformer else load("en_dm").get_pipe("semantic_parser")
        nlp = networks.untrained(
            "en", UD_CDDT, _LEXICON, self.gum[0], transformer=transformer, encoder_of=encoder
        )
        split_capitals(nlp.tokenizer)
        return nlp

    def _with_senter(self, nlp: Language) -> Language:
        split_capitals(nlp.tokenizer)
        copy_component(
            self.folder / "senter", nlp, "senter", first=True, factory="streaming_senter"
        )
        return nlp

    def _steps(self, count: int) -> int:
        return max(2, round(self.scale * count))


def _run_ons(document: Dialogue, rng: Random) -> Iterator[Dialogue]:
    """Short sentences of which the second hangs from the first."""
    links = {arc.dependent: arc for arc in document.arcs}
    start = 0
    for first, second in pairwise(sentences([document])):
        middle = start + len(first.words)
        link = links.get(middle + second.turn_roots[0])
        if link and start <= link.head < middle and len(first.words) + len(second.words) <= 24:
            yield run_on(first, second, link.label, rng)
        start = middle


def _with_sentences(nlp: Language, dialogues: Iterable[Dialogue]) -> list[Dialogue]:
    """Each turn is split alone, as en_dm's splitter doesn't know turns."""
    with nlp.select_pipes(enable="senter"):
        return [
            Dialogue([each.turns[0] for each in parse(nlp, (Dialogue([t]) for t in d.turns))])
            for d in dialogues
        ]


def _retyped(dialogue: Dialogue, rng: Random) -> Dialogue:
    share = rng.choice([0, 0, 0.5, 1])
    turns = [
        replace(turn, text=typed_text(turn.text, rng)) if rng.random() < share else turn
        for turn in dialogue.turns
    ]
    return replace(dialogue, turns=turns)
