"""What the metrics of graphs and of dialogues count alike."""

import re
import unicodedata
from dataclasses import dataclass

_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_MARKS = str.maketrans(
    dict.fromkeys("‘’‚`", "'")
    | dict.fromkeys('"“”„«»', "''")
    | dict.fromkeys("‐−", "-")
    | dict.fromkeys("‒–—―", "--")
)


@dataclass(slots=True)
class Counts:
    """Edges in the gold graphs, in the system's and in both. A share of nothing is 0."""

    gold: int = 0
    system: int = 0
    correct: int = 0

    @property
    def precision(self) -> float:
        return share(self.correct, self.system)

    @property
    def recall(self) -> float:
        return share(self.correct, self.gold)

    @property
    def f(self) -> float:
        return share(2 * self.correct, self.gold + self.system)

    def add(self, gold: set, system: set) -> None:
        self.gold += len(gold)
        self.system += len(system)
        self.correct += len(gold & system)


def share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def normalize(form: str) -> str:
    """One spelling for a word's characters, which doesn't depend on where words are cut."""
    form = unicodedata.normalize("NFKD", form).casefold()
    form = re.sub(r"-[lr][rsc]b-", lambda match: _BRACKETS[match[0]], form)
    return "".join(form.translate(_MARKS).replace("\\/", "/").split())
