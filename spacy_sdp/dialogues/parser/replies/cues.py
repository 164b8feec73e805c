"""What tells of a reply besides the meaning of the words: speakers, names, times, shared words.

Trained weights depend on these columns, so other cues need a new version of the network.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy

from spacy_sdp.core import Indices
from spacy_sdp.dialogues.parser.replies import overlap
from spacy_sdp.dialogues.parser.replies.mentions import NOBODY, find_mentions
from spacy_sdp.dialogues.questions import is_question
from spacy_sdp.dialogues.timing import elapsed
from spacy_sdp.ml.layers.losses import Floats

N_TURN_CUES, N_PAIR_CUES = 23, 25
N_TIME_CUES = 3  # the last of each kind
QUESTION_MARKS = ("?", "？")


class Message(NamedTuple):
    """A turn that has words."""

    position: int  # within its dialogue
    text: str
    n_words: int
    content: list[str]  # its words in lower case, without stop words and punctuation
    speaker: str | None
    time: str | None


class Cues(NamedTuple):
    """Of the turns of several dialogues, and of each turn with itself and each in its window."""

    positions: Any
    speakers: Any  # a number for each name, or NOBODY
    turns: Any  # (turns, N_TURN_CUES)
    pairs: Any  # (pairs, N_PAIR_CUES), by turn and then by distance


def find_cues(messages: Sequence[Message], vectors: Floats, window: int) -> Cues:
    """vectors: one for each content word of each message."""
    positions = numpy.array([message.position for message in messages])
    window = min(window, int(positions.max()))
    dialogues = [
        messages[start:end]
        for start, end in pairwise([*numpy.flatnonzero(positions == 0), len(messages)])
    ]
    speakers, mentions, minutes, n_left = map(
        numpy.concatenate, zip(*map(_read_dialogue, dialogues), strict=True)
    )
    exists = numpy.arange(window + 1) <= positions[:, None]
    earlier = (numpy.arange(len(messages))[:, None] - numpy.arange(window + 1)) * exists
    by_speakers, of_speakers = _speaker_cues(speakers, mentions, earlier, exists)
    by_times, of_times = _time_cues(minutes, earlier, exists)
    texts = [message.text.rstrip() for message in messages]
    asks = {text: is_question(text) for text in set(texts)}
    turns = [
        _log(numpy.array([message.n_words for message in messages])),
        [any(mark in text for mark in QUESTION_MARKS) for text in texts],
        [text.endswith(QUESTION_MARKS) for text in texts],
        [text[-1:].isalnum() for text in texts],
        [text.startswith("!") for text in texts],  # a command to a bot
        [asks[text] for text in texts],
        _log(positions.clip(max=30)),
        _log(n_left.clip(max=10)),
        *of_speakers,
        *of_times,
    ]
    distances = numpy.broadcast_to(numpy.arange(window + 1), exists.shape)
    by_words = _word_cues(messages, vectors, positions, window)
    pairs = [_log(distances), distances == positions[:, None], *by_words, *by_speakers, *by_times]
    return Cues(
        positions,
        speakers,
        numpy.array(turns, "float32").T,
        numpy.array([cue[exists] for cue in pairs], "float32").T,
    )


def _read_dialogue(messages: Sequence[Message]) -> tuple[Indices, Indices, Floats, Indices]:
    """Its speakers, mentions and times in minutes, and how many turns follow each."""
    names = [message.speaker for message in messages]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))} | {None: NOBODY}
    speakers = numpy.array([numbers[name] for name in names])
    minutes: Any = numpy.full(len(messages), numpy.nan)
    timed = [(turn, message.time) for turn, message in enumerate(messages) if message.time]
    gaps = [elapsed(earlier, later) for (_, earlier), (_, later) in pairwise(timed)]
    if any(gap is not None for gap in gaps):
        steps = [gap.total_seconds() / 60 if gap else 0 for gap in gaps]
        minutes[[turn for turn, _ in timed]] = numpy.cumsum([0, *steps])
    mentions = find_mentions([message.text for message in messages], names, speakers)
    return speakers, mentions, minutes, numpy.arange(len(messages))[::-1]


def _speaker_cues(
    speakers: Indices, mentions: Indices, earlier: Indices, exists: Any
) -> tuple[list[Any], list[Any]]:
    """Those of pairs, and those of turns."""
    is_earlier = exists & (numpy.arange(exists.shape[1]) > 0)
    own, theirs = speakers[:, None], speakers[earlier]
    is_known = (own != NOBODY) & (theirs != NOBODY) & is_earlier
    is_same = (own == theirs) & is_known
    n_own_between = is_same.cumsum(axis=1) - is_same
    # How often the candidate's speaker has spoken since: turns ahead of it, then as seen from here.
    ahead = numpy.zeros(exists.shape, bool)
    ahead[earlier[is_same], is_same.nonzero()[1]] = True
    ahead_counts = ahead.cumsum(axis=1) - ahead
    n_theirs_between = numpy.take_along_axis(ahead_counts, earlier, axis=0)
    is_latest = (n_theirs_between == 0) & (theirs != NOBODY) & is_earlier

    named, addressed, has_name = mentions[:, 1:], mentions[:, :1], mentions[:, 1] != NOBODY
    names_them = (named[:, None] == theirs[..., None]).any(axis=2) & is_known
    names_me = (named[earlier] == own[..., None]).any(axis=2) & is_known
    last_own = numpy.where(is_same.any(axis=1), is_same.argmax(axis=1), 0)
    named_before = named[numpy.arange(len(speakers)) - last_own, :1]
    by_pair = [
        is_same,
        is_known,
        is_same & (n_own_between == 0),
        _log(n_own_between),
        _log(n_theirs_between),
        is_latest,
        _log(is_latest.cumsum(axis=1)),
        names_them,
        (addressed == theirs) & is_known,
        names_me,
        names_me & (names_me.cumsum(axis=1) == 1),
        has_name[earlier] & ~names_me & is_earlier,
        (named[:, :1] == named[earlier, 0]) & has_name[:, None] & is_earlier,
        (named_before == theirs) & (last_own[:, None] > 0) & is_known,
        _log((is_same & ~has_name[earlier]).cumsum(axis=1)) * is_same,
    ]
    by_turn = [
        speakers == NOBODY,
        last_own == 0,
        last_own == 1,
        _log(last_own),
        _log(is_same.sum(axis=1)),
        has_name,
        addressed[:, 0] != NOBODY,
        (names_me & (n_own_between == 0)).any(axis=1),
        _log((is_latest & ~is_same)[:, :8].sum(axis=1)),
        _log((is_latest & ~is_same).sum(axis=1)),
        ahead[:, :8].any(axis=1),
        ahead.any(axis=1),
    ]
    return by_pair, by_turn


def _time_cues(minutes: Floats, earlier: Indices, exists: Any) -> tuple[list[Any], list[Any]]:
    """Gaps, also beside the chat's recent pace."""
    gaps = numpy.where(exists, minutes[:, None] - minutes[earlier], numpy.nan)
    is_known, gaps = ~numpy.isnan(gaps), numpy.nan_to_num(gaps).clip(0, 1e4)
    recent = (is_known * numpy.arange(exists.shape[1]))[:, :11].max(axis=1, keepdims=True)
    pace = numpy.take_along_axis(gaps, recent, axis=1) / recent.clip(min=1)
    by_pair = [is_known, _log(gaps), _log(gaps / (pace + 0.2))]
    step = min(1, exists.shape[1] - 1)
    return by_pair, [is_known[:, 0], by_pair[1][:, step], _log(pace[:, 0])]


def _word_cues(
    messages: Sequence[Message], vectors: Floats, positions: Indices, window: int
) -> list[Floats]:
    words = [message.content for message in messages]
    stems = [[stem for word in own for stem in overlap.stems(word)] for own in words]
    turn_of = numpy.repeat(numpy.arange(len(words)), list(map(len, words)))
    counts = [*overlap.shared(words, positions, window), *overlap.shared(stems, positions, window)]
    return [*map(numpy.log1p, counts), overlap.likeness(vectors, turn_of, len(words), window)]


def _log(values: Any) -> Floats:
    return numpy.log1p(values, dtype="float32") / 2
