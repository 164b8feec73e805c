"""Lemmas from a word's tag and ending, by rules that are read off annotated text."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from os.path import commonprefix

Rule = tuple[int, str]  # how many letters to cut from the end, and what to add
Rules = dict[str, dict[str, Rule]]  # by tag, then by ending

_START = " "  # makes a whole word an ending of its own
_MIN_WORDS = 3  # an ending of fewer words would spread an exception, as from "went" to "underwent"
_NAMES = ("NNP", "NNPS", "PROPN")


def learn_rules(counts: Mapping[tuple[str, str, str], int]) -> Rules:
    """The fewest endings that give each (word, tag, lemma) its commonest lemma."""
    lemmas: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for (word, tag, lemma), count in counts.items():
        if tag not in _NAMES:
            lemmas[tag][word.lower()][lemma if lemma == "I" else lemma.lower()] += count
    rules = {
        tag: _endings({_START + w: _rule(w, seen.most_common(1)[0][0]) for w, seen in own.items()})
        for tag, own in lemmas.items()
    }
    return dict(sorted(rules.items()))


def lemmatize(rules: Rules, word: str, tag: str) -> str:
    """The longest ending's rule decides. A name is its own lemma."""
    if tag not in rules:
        return word
    cut, added = _look_up(rules[tag], _START + (word := word.lower()))
    return word[: len(word) - cut] + added or word


def _rule(word: str, lemma: str) -> Rule:
    kept = len(commonprefix([word, lemma]))  # noqa: RUF071
    return len(word) - kept, lemma[kept:]


def _endings(words: dict[str, Rule]) -> dict[str, Rule]:
    votes: dict[str, Counter[Rule]] = defaultdict(Counter)
    for word, rule in words.items():
        for start in range(len(word)):
            votes[word[start:]][rule] += 1
    endings: dict[str, Rule] = {}
    for ending in sorted(votes, key=lambda ending: (len(ending), ending)):
        rule, count = votes[ending].most_common(1)[0]
        is_general = count >= _MIN_WORDS and rule[0] <= len(ending)
        if (is_general or ending in words) and rule != _look_up(endings, ending):
            endings[ending] = rule
    return endings


def _look_up(endings: dict[str, Rule], word: str) -> Rule:
    while word and word not in endings:
        word = word[1:]
    return endings[word] if word else (0, "")
