"""Finds quotation marks, and the words between them."""

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.phrases import Phrases

MARKS = frozenset(('"', "``", "“", "''", "”"))
MIN_WORDS = 3  # fewer are a name or a term
_SINGLE = frozenset(("'", "‘"))
_ALL = MARKS | _SINGLE


def find_marks(words: Phrases) -> dict[range, list[int]]:
    """By sentence. Single marks count only where it has no double ones."""
    found: dict[range, list[int]] = {}
    for mark in words.find(_ALL):
        found.setdefault(words.sentence(mark), []).append(mark)
    for sentence, marks in found.items():
        double = [mark for mark in marks if words.forms[mark] in MARKS]
        found[sentence] = double or _single_marks(words, marks, sentence)
    return found


def find_quotations(words: Phrases, marks: list[int], sentence: range) -> list[range]:
    """What is between marks. A quotation may start or end in another sentence."""
    found: list[range] = []
    start = None
    for word in marks:
        form = words.forms[word]
        is_opener = form in ("``", "“") or (
            form == '"' and start is None and word + 1 < sentence.stop and words.is_glued(word)
        )
        is_opener = is_opener or (form in _SINGLE and _opens(words, word))
        if is_opener and not (form == '"' and words.forms[word + 1] in english.PAUSES):
            start = word + 1 if start is None else start
        elif start is not None or not found:
            found.append(range(sentence.start if start is None else start, word))
            start = None
    found += [] if start is None else [range(start, sentence.stop)]
    return [each for each in found if len(each) >= MIN_WORDS]


def _single_marks(words: Phrases, marks: list[int], sentence: range) -> list[int]:
    """Those that stand around speech, and are no apostrophes and no marks of a term."""
    found, is_term = [], False
    for word in marks:
        before = words.forms[word - 1] if word > sentence.start else ":"
        if _opens(words, word):
            is_term = before not in (":", ",")
            found += [] if is_term else [word]
        elif before in (".", ",", "?", "!") and words.tags[word] != "POS":
            found += [] if is_term else [word]
            is_term = False
    return found


def _opens(words: Phrases, mark: int) -> bool:
    """A single mark, by its tag or its spacing."""
    return words.tags[mark] == "``" or (words.is_glued(mark) and not words.is_glued(mark - 1))
