"""The recipe of zh_dialogue.

A teacher and a student first learn from all but CDDT, once. For each split, copies of both go on:
the teacher with the split's dialogues, and the student with those and the teacher's parsed chats.
Together the two parse better than either, so the student then learns from both.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import fix_random_seed

from spacy_sdp.core.schemes import CDDT
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.detector import lexicon
from spacy_sdp.dialogues.schemes import DEFAULT_SIGNAL
from spacy_sdp.ml.parser_model import get_network
from spacy_sdp.pipelines import load
from spacy_sdp.training.bundling import LITERAL_SEGMENTER
from spacy_sdp.training.configs import find_config
from spacy_sdp.training.conversations import connectives, lessons, networks, treebanks
from spacy_sdp.training.conversations.clauses import joined_clauses
from spacy_sdp.training.conversations.group_chats import interleave, vary
from spacy_sdp.training.conversations.pieces import sentences
from spacy_sdp.training.conversations.revising import advised, answer_questions
from spacy_sdp.training.conversations.typed import unpunctuated
from spacy_sdp.training.corpora import dialogues as corpora
from spacy_sdp.training.corpora import replies, rst
from spacy_sdp.training.corpora.sources import ASSETS
from spacy_sdp.training.dialogue.runs import parse
from spacy_sdp.training.runner import run_step

# Besides those that the other dialogue workflows use.
UPSTREAMS = [replies.CORPORA["moddp"].upstream, rst.find("gcdt").upstream]
_LEXICON = connectives.CHINESE.add_to(lexicon.CHINESE)
_OVERRULED = (DEFAULT_SIGNAL, "bckg", "joint", "temp", "cause", "cond", "cont")
_MAX_LENGTH = 30  # of the treebank's sentences
_WORDS, _TURNS = 700, 150  # in a batch


@dataclass
class Recipe:
    folder: Path
    transformer: str = "google-bert/bert-base-chinese"
    vectors: str | None = "zh_core_web_md"
    scale: float = 1.0  # of each stage's steps

    def run(self, split: str) -> Path:
        """Do the stages that aren't done, and return the split's pipeline."""
        (self.folder / split).mkdir(parents=True, exist_ok=True)
        stages: dict[str, Callable[[], None]] = {
            "talk.conllu": self.base_teacher,
            "student": self.base_student,
            f"{split}/chats.conllu": partial(self.teacher, split),
            f"{split}/student": partial(self.student, split),
            f"{split}/student-links": partial(self.links, split, "student", "chats"),
            f"{split}/revised.conllu": partial(self.revise, split),
            f"{split}/graduate": partial(self.graduate, split),
            f"{split}/graduate-links": partial(self.links, split, "graduate", "revised"),
        }
        done = [find_config("conversations/zh"), corpora.DIALOGUES]
        for name, stage in stages.items():
            done.append(run_step(stage, self.folder / name, done, self))
        return done[-1]

    def base_teacher(self) -> None:
        nlp = self._untrained(transformer=self.transformer)
        lessons.train_parser(nlp, self._teachers_course, self._steps(1000), 0.002)
        nlp.to_disk(self.folder / "teacher")
        parsed = _label(nlp, [*self.moddp, *self.written])
        dialogue_formats.write(parsed, self.folder / "talk.conllu")

    def teacher(self, split: str) -> None:
        fix_random_seed(0)
        nlp, gold = spacy.load(self.folder / "teacher"), self.gold(split)
        course = [
            (1.4, lessons.dialogue_lessons(nlp, gold, 40)),
            (1.8, lessons.tree_lessons(nlp, sentences(gold), 400)),
            *self._teachers_course,
        ]
        lessons.train_parser(nlp, course, self._steps(700), 0.002)
        nlp.to_disk(self.folder / split / "teacher")
        dialogue_formats.write(_label(nlp, _read_chats()), self.folder / split / "chats.conllu")

    def base_student(self) -> None:
        nlp = self._untrained(vectors=self.vectors)
        lessons.train_parser(nlp, self._students_course, self._steps(2200), 0.003)
        nlp.to_disk(self.folder / "student")

    def student(self, split: str) -> None:
        """The trees inside turns."""
        fix_random_seed(0)
        nlp = spacy.load(self.folder / "student")
        gold, chats = self._turns(split, "chats")
        course = self._tree_course(nlp, gold, chats, joined=0.5, earlier=1.0)
        lessons.train_parser(nlp, course, self._steps(2200), 0.002)
        examples = [
            (share, lessons.segmenter_lessons(nlp, own, _WORDS))
            for share, own in ((0.1, gold), (0.45, chats), (0.3, self.talk), (0.15, self.joined))
        ]
        lessons.train_segmenter(nlp, examples, self._steps(600), 0.005)
        nlp.to_disk(self.folder / split / "student")

    def revise(self, split: str) -> None:
        """The student and the teacher parse the chats together."""
        student, teacher = (
            spacy.load(self.folder / split / n) for n in ("student-links", "teacher")
        )
        with advised(student, teacher):
            parsed = answer_questions(_label(student, _read_chats()))
        dialogue_formats.write(parsed, self.folder / split / "revised.conllu")

    def graduate(self, split: str) -> None:
        fix_random_seed(0)
        nlp = spacy.load(self.folder / split / "student")
        course = self._tree_course(nlp, *self._turns(split, "revised"), joined=0.4, earlier=0.7)
        lessons.train_parser(nlp, course, self._steps(1400), 0.0015)
        nlp.to_disk(self.folder / split / "graduate")

    def links(self, split: str, pupil: str, chats: str) -> None:
        fix_random_seed(0)
        nlp = spacy.load(self.folder / split / pupil)
        course = self.link_course(nlp, self.gold(split), self.chats(split, chats))
        lessons.train_parser(nlp, course, self._steps(2500), 0.003)
        # The treebank has EDUs only at punctuation, so the student is too slow to start one.
        parser: Any = nlp.get_pipe(lessons.PARSER)
        get_network(parser.model).boundary[-1].bias.data += 1
        nlp.to_disk(self.folder / split / f"{pupil}-links")

    def link_course(
        self, nlp: Language, gold: list[Dialogue], chats: list[Dialogue]
    ) -> lessons.Course:
        rng = Random(0)
        written = self.written + self._with_words(replies.read_written("zh", "links"))
        mixed = interleave([written, written, written, self.moddp, chats], rng)
        sources = [
            (0.08, gold * 2),
            (0.2, chats),
            (0.32, self.moddp),
            (0.16, written * 2),
            (0.24, islice(mixed, self._steps(3000))),
        ]
        return [
            (share, lessons.encoded_lessons(nlp, (vary(each, rng) for each in own), _TURNS))
            for share, own in sources
        ]

    def gold(self, split: str) -> list[Dialogue]:
        return list(dialogue_formats.read(corpora.DIALOGUES / split / "train.conllu"))

    def chats(self, split: str, name: str) -> list[Dialogue]:
        return list(dialogue_formats.read(self.folder / split / f"{name}.conllu"))

    def _tree_course(
        self,
        nlp: Language,
        gold: list[Dialogue],
        chats: list[Dialogue],
        joined: float,
        earlier: float,
    ) -> lessons.Course:
        """joined, earlier: the shares of the joined clauses, and of the first student's course."""
        return [
            (0.35, lessons.tree_lessons(nlp, gold, _WORDS // 2)),
            (2.0, lessons.tree_lessons(nlp, chats, _WORDS)),
            (joined, lessons.tree_lessons(nlp, self.joined, _WORDS)),
            *((earlier * share, own) for share, own in self._students_course),
        ]

    def _turns(self, split: str, name: str) -> tuple[list[Dialogue], list[Dialogue]]:
        """The gold ones, and those of the parsed chats, of which some are also as typed."""
        rng, chats = Random(0), list(sentences(self.chats(split, name)))
        typed = [unpunctuated(each, rng) for each in chats if rng.random() < 0.1]
        return list(sentences(self.gold(split))), chats + typed

    @cached_property
    def talk(self) -> list[Dialogue]:
        """The turns of MODDP and of the written chats, as the first teacher parsed them."""
        return list(sentences(dialogue_formats.read(self.folder / "talk.conllu")))

    @cached_property
    def joined(self) -> list[Dialogue]:
        return list(
            islice(joined_clauses(self.talk + self.treebank, Random(0)), self._steps(12000))
        )

    @cached_property
    def moddp(self) -> list[Dialogue]:
        return self._with_words(replies.read("moddp", "train"))

    @cached_property
    def written(self) -> list[Dialogue]:
        return self._with_words(replies.read_written("zh", "train"))

    @cached_property
    def treebank(self) -> list[Dialogue]:
        found = treebanks.read_codt(_MAX_LENGTH)
        return Random(0).sample(found, len(found))

    @cached_property
    def rare(self) -> list[Dialogue]:
        """Sentences with the relations that CDDT has few of."""
        found = list(filter(_has_rare, self.treebank))
        return found + [each for each in treebanks.read_gcdt() if len(each.words) <= 50]

    @cached_property
    def _teachers_course(self) -> lessons.Course:
        """A part of the treebank is enough, and spares the transformer the rest."""
        nlp = self._untrained(transformer=self.transformer)
        return [
            (0.45, lessons.tree_lessons(nlp, self.treebank[: len(self.treebank) // 5], _WORDS)),
            (0.2, lessons.tree_lessons(nlp, self.rare, _WORDS)),
            (0.28, lessons.dialogue_lessons(nlp, self.moddp, 80)),
            (0.07, lessons.dialogue_lessons(nlp, self.written, 80)),
        ]

    @cached_property
    def _students_course(self) -> lessons.Course:
        nlp, rng = self._untrained(), Random(0)
        rare = self.rare + list(filter(_has_rare, self.talk))
        rare += [connectives.reworded(each, connectives.CHINESE, rng) for each in rare * 2]
        rare += [unpunctuated(each, rng) for each in rare if each.turn_roots and rng.random() < 0.4]
        sources = [(0.5, self.treebank), (0.15, rare), (0.35, self.talk)]
        return [(share, lessons.tree_lessons(nlp, own, _WORDS)) for share, own in sources]

    def _untrained(self, **inputs: str | None) -> Language:
        fix_random_seed(0)
        sample = self.gold(corpora.RELEASE)[0]
        return networks.untrained("zh", CDDT, _LEXICON, sample, **inputs)

    def _with_words(self, dialogues: list[Dialogue]) -> list[Dialogue]:
        turns = [turn for dialogue in dialogues for turn in dialogue.turns]
        tokenizer: Any = load("zh_dialogue", config=LITERAL_SEGMENTER).tokenizer
        for turn, doc in zip(turns, tokenizer.pipe(t.text for t in turns), strict=True):
            turn.words = [token.text for token in doc if not token.is_space]
        return dialogues

    def _steps(self, count: int) -> int:
        return max(2, round(self.scale * count))


def _has_rare(sentence: Dialogue) -> bool:
    return any(arc.label in connectives.CHINESE.leading for arc in sentence.arcs)


def _read_chats() -> Iterable[Dialogue]:
    return corpora.read_chats(ASSETS / "csds" / "val_proc.json")


def _label(nlp: Language, dialogues: Iterable[Dialogue]) -> list[Dialogue]:
    parsed = parse(nlp, dialogues)
    return connectives.follow_connectives(parsed, connectives.CHINESE, _OVERRULED)
