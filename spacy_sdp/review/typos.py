"""Telling a mistyped label from a rare one."""

import re
import unicodedata
from collections import Counter, defaultdict

from spacy_sdp.review.formalism import Formalism

RARE = 2  # uses, at most
_COMMONER = 5  # times as common as a typo must be a label that only the corpus vouches for


def find_typos(counts: Counter[str], formalism: Formalism) -> dict[str, str]:
    """The labels that are probably mistyped, each with the one that was meant."""
    index = defaultdict(list)
    for label in dict.fromkeys([*formalism.labels, *counts]):
        if formalism.knows(label) or counts[label] >= _COMMONER:
            for key in _shortenings(label):
                index[key].append(label)

    def is_meant(other: str, label: str) -> bool:
        is_vouched = formalism.knows(other) or counts[other] >= _COMMONER * counts[label]
        is_slip = counts[label] <= RARE and not _differ_in_number(label, other)
        return is_vouched and (is_slip or _folded(label) == _folded(other))

    typos = {}
    for label in counts:
        near = (other for key in _shortenings(label) for other in index.get(key, []))
        if not formalism.knows(label) and (meant := [m for m in near if is_meant(m, label)]):
            typos[label] = max(meant, key=lambda m: (_folded(m) == _folded(label), counts[m]))
    return typos


def _shortenings(label: str) -> list[str]:
    """Two labels share one if a character was added, dropped, changed or swapped with the next."""
    label = _folded(label)[:50]
    return [label, *(label[:n] + label[n + 1 :] for n in range(len(label)) if len(label) > 2)]


def _differ_in_number(label: str, other: str) -> bool:
    return re.sub(r"\d", "0", _folded(label)) == re.sub(r"\d", "0", _folded(other))


def _folded(label: str) -> str:
    """Without case, or the full-width letters of a Chinese keyboard."""
    return unicodedata.normalize("NFKC", label).casefold()
