"""Discourse arcs from syntactic ones and signals (Jiang et al., 2023, section 3.1)."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from spacy import registry

from spacy_sdp.dialogues.schemes import DEFAULT_SIGNAL
from spacy_sdp.dialogues.signals import Scores

_REPLY_SIGNALS = ("qst-ans", "req-proc", "prob-sol")
REPLY_LABELS = (*_REPLY_SIGNALS, "stm-rsp")
ROOT = "root"


@dataclass
class TurnTree:
    """One turn's words. A head is a word of the turn, -1 for the root, or None if unknown."""

    words: list[str]
    heads: list[int | None]
    labels: list[str]
    edus: list[int]  # each EDU's first word
    signals: list[Scores]  # of each word's EDU


@registry.misc("spacy_sdp.Transformation.v1")
@dataclass(frozen=True)
class Transformation:
    """The paper's Algorithm 1.

    labels: the syntactic relations that may stand for discourse relations.
    min_span: such an arc changes if it leaves its EDU, or spans at least this many words.
    reversed_signals: an EDU with one of these hangs from the EDU that it headed. The paper also
        reverses `attr`, which the treebank always attaches the other way.
    greetings: an EDU that is one of these doesn't stay the root.
    default_label: the label where no signal gives one.
    attribution: the signal of saying or thinking, which labels what is said.
    reply_signals: those that say what a reply will be, and so label no arc here.
    """

    labels: Sequence[str] = ("sasubj", "dfsubj")
    min_span: int = 2
    reversed_signals: Sequence[str] = ("cond",)
    greetings: Sequence[str] = ("你好", "您好")
    default_label: str = DEFAULT_SIGNAL
    attribution: str = "attr"
    reply_signals: Sequence[str] = _REPLY_SIGNALS

    def __call__(self, turn: TurnTree) -> None:
        """Change the heads and labels in place. The result is still a tree."""
        edu_of = [bisect_right(turn.edus, word) for word in range(len(turn.words))]
        changed = [
            word
            for word, (head, label) in enumerate(zip(turn.heads, turn.labels, strict=True))
            if head is not None
            and label in self.labels
            and (edu_of[head] != edu_of[word] or abs(head - word) >= self.min_span)
        ]
        for word in changed:
            signal = self._own_signal(turn.signals[word])
            points_on = signal == self.attribution or edu_of[word] == edu_of[turn.heads[word] or 0]
            turn.labels[word] = self.default_label if points_on else signal
        for word in sorted({*changed, *(w for w, head in enumerate(turn.heads) if head == -1)}):
            tails = (t for t in changed if turn.heads[t] == word < t and edu_of[t] != edu_of[word])
            if (tail := next(tails, None)) is None:
                continue
            signal = self._own_signal(turn.signals[word])
            text = "".join(w for w, e in zip(turn.words, edu_of, strict=True) if e == edu_of[word])
            if signal in self.reversed_signals:
                self._reverse(turn, word, tail, signal)
            elif turn.heads[word] == -1 and "".join(filter(str.isalpha, text)) in self.greetings:
                self._reverse(turn, word, tail, self.default_label)
            elif signal == self.attribution:
                turn.labels[tail] = signal

    def _own_signal(self, scores: Scores) -> str:
        signals = [signal for signal in scores if signal not in self.reply_signals]
        return _strongest(scores, signals, self.default_label)

    def _reverse(self, turn: TurnTree, word: int, tail: int, label: str) -> None:
        turn.heads[tail] = turn.heads[word]
        turn.labels[tail] = ROOT if turn.heads[word] == -1 else self.default_label
        turn.heads[word], turn.labels[word] = tail, label


def link_label(
    earlier_signals: Sequence[Scores],
    *,
    same_speaker: bool,
    default: str = DEFAULT_SIGNAL,
    replies: Sequence[str] = REPLY_LABELS,
) -> str:
    """The label between two turns: the reply that the earlier one's last such signal asks for, or
    else the last of the `replies`."""
    if same_speaker or not replies:
        return default
    asked = (_strongest(scores, replies[:-1], default) for scores in reversed(earlier_signals))
    return next((reply for reply in asked if reply != default), replies[-1])


def _strongest(scores: Scores, signals: Collection[str], default: str) -> str:
    return max([default, *signals], key=lambda signal: scores.get(signal, 0))
