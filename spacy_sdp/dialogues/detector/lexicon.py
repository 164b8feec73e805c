"""Signal words: words that suggest the discourse relation of their EDU."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy

from spacy_sdp.core import FormatError, schemes
from spacy_sdp.dialogues.detector.model import Match
from spacy_sdp.dialogues.schemes import DEFAULT_SIGNAL
from spacy_sdp.files import StrPath, sheets
from spacy_sdp.files.headers import Wanted
from spacy_sdp.ml.layers.losses import Floats

# The words are those that Jiang et al. (2023) used.
CHINESE = {
    signal: words.split()
    for signal, words in {
        "attr": "说 表示 看到 显示 知道 认为 希望 指出",
        "bckg": "对于 自从 上次",
        "cause": "因为 所以 导致 因此 造成 由于 因而",
        "comp": "更 比 只 别的 另外",
        "cond": "如果 假如 的话 若 如 要是 倘若",
        "cont": "但是 可是 但 竟 却 不过 居然 而是 反而",
        "enbm": "为了 使 为的",
        "eval": "理想 真棒 太棒 真差 太差 不行 扯皮 这么麻烦",
        "expl": "解释 比如 例如 是这样",
        "joint": "以及 也 并 并且 又 或者",
        "manner": "通过 必须 点击",
        "rstm": "对吗 是吗 对吧 是吧 对?",
        "temp": "明天 晚上 到时候 再 然后 接下来 最后 随后",
        "prob-sol": "情况 为什么",
        "qst-ans": "吗 ? 什么",
        "req-proc": "希望 请 麻烦 让 咨询",
    }.items()
}

_GUM_DEFAULT = schemes.GUM.default_relation
# Each of GUM's relations, CDDT's nearest one, and their English words.
_ENGLISH = [
    ("adversative-antithesis", "cont", "instead, rather than"),
    ("adversative-concession", "cont", "although, though, even though, even if, despite"),
    ("adversative-contrast", "cont", "but, however, whereas, on the other hand"),
    ("attribution-positive", "attr", "say, says, said, told, think, believe, according to"),
    ("causal-cause", "cause", "because, since, due to, 'cause"),
    ("causal-result", "cause", "so, therefore, thus, as a result"),
    ("context-circumstance", "bckg", "when, while, after, before, until, as soon as, whenever"),
    ("contingency-condition", "cond", "if, unless, as long as, in case, provided that"),
    (_GUM_DEFAULT, "expl", "in fact, specifically, in particular, for example, for instance"),
    ("evaluation-comment", "eval", "great, nice, good, awesome, terrible, wow"),
    ("joint-disjunction", "joint", "or, alternatively"),
    ("joint-list", "joint", "and, also, as well, in addition"),
    ("joint-sequence", "temp", "then, and then, next, later, finally"),
    ("mode-manner", "manner", "as if, as though, without"),
    ("mode-means", "manner", "by using, using"),
    ("purpose-goal", "enbm", "in order to, so that, so as to"),
    ("restatement-partial", "rstm", "in other words"),
    ("topic-question", "qst-ans", "?"),
]
GUM = {relation: words.split(", ") for relation, _, words in _ENGLISH}
# The paper's rules need CDDT's signals.
ENGLISH = {
    signal: [*words, *(word for gum, own, _ in _ENGLISH if own == signal for word in GUM[gum])]
    for signal, words in CHINESE.items()
}


class Lexicon:
    """Finds signal words among whole words, ignoring case, spaces and the width of characters.

    default: the signal where there is no signal word. By default, the scheme's elaboration.
    """

    def __init__(
        self, words_by_signal: Mapping[str, Sequence[str]], default: str | None = None
    ) -> None:
        if default is None:
            default = _GUM_DEFAULT if _GUM_DEFAULT in words_by_signal else DEFAULT_SIGNAL
        self.signals = sorted({default, *words_by_signal})
        spellings = {_key(word): word for words in words_by_signal.values() for word in words}
        self.entries = list(spellings.values())
        self._numbers = {key: number for number, key in enumerate(spellings)}
        self._max_length = max(map(len, spellings), default=0)
        self._beginnings = {key[:end] for key in spellings for end in range(len(key) + 1)}
        # (entries and then "none", signals)
        self.members: Floats = numpy.zeros((len(spellings) + 1, len(self.signals)), "float32")
        self.members[-1, self.signals.index(default)] = 1
        for signal, words in words_by_signal.items():
            self.members[[self._numbers[_key(w)] for w in words], self.signals.index(signal)] = 1

    def find(self, words: Sequence[str]) -> Iterator[Match]:
        """The longest match at each place, from left to right and without overlaps."""
        keys, free = list(map(_key, words)), 0
        for start in [place for place, key in enumerate(keys) if key in self._beginnings]:
            if start >= free and (match := self._longest_at(keys, start)):
                free = match.end
                yield match

    def _longest_at(self, keys: list[str], start: int) -> Match | None:
        match = None
        for end, spelling in enumerate(accumulate(keys[start : start + self._max_length]), 1):
            if spelling not in self._beginnings:
                break
            if spelling in self._numbers:
                match = Match(self._numbers[spelling], start, start + end)
        return match


def make_lexicon(words_by_signal: Mapping[str, Sequence[str]], default: str | None) -> Lexicon:
    """The same Lexicon for as long as the words stay the same."""
    return _make_lexicon(tuple((s, tuple(words)) for s, words in words_by_signal.items()), default)


@lru_cache(maxsize=8)
def _make_lexicon(entries: tuple[tuple[str, Sequence[str]], ...], default: str | None) -> Lexicon:
    return Lexicon(dict(entries), default)


def is_lexicon(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(signal, str)
        and isinstance(words, list)
        and all(isinstance(word, str) and word.strip() for word in words)
        for signal, words in value.items()
    )


def read_lexicon(path: StrPath) -> dict[str, list[str]]:
    """Read a table with the columns `word` and `signal`. Without a header, it has just those."""
    names = {"word": ["word"], "signal": ["signal"]}
    lexicon: dict[str, list[str]] = {}
    for row in sheets.read(path, Wanted(names, required=names), needs_header=False):
        if not all(map(row.get, names)):
            raise FormatError("expected a word, a tab and its signal", path, row.line)
        lexicon.setdefault(row.get("signal"), []).append(row.get("word"))
    if not lexicon:
        raise FormatError("found no signal words", path)
    return lexicon


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    return "".join(unicodedata.normalize("NFKC", word).casefold().split())
