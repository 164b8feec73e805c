"""A graph as a tree, from which phrases can be read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from spacy_sdp.core import Arc

_MAX_REACH = 50  # counting further would take quadratic time, and changes little


class Hierarchy:
    """A graph hung from its tops. Each word is reached against as few edges as can be, so it is
    under what it is an argument of, or else under what it modifies."""

    def __init__(self, arcs: Sequence[Arc], tops: Iterable[int]) -> None:
        self.outgoing: dict[int, list[Arc]] = defaultdict(list)
        self.incoming: dict[int, list[Arc]] = defaultdict(list)
        for arc in arcs:
            self.outgoing[arc.head].append(arc)
            self.incoming[arc.dependent].append(arc)
        self.children: dict[int, list[tuple[int, Arc]]] = defaultdict(list)
        self.parents: dict[int, int | None] = {}
        self._hang(list(tops))
        # A part with no top hangs from its word from which the edges lead to most others.
        loose = [word for word, own in self.outgoing.items() if own and word not in self.parents]
        loose.sort(key=lambda word: (-self._reach(word), word))
        for word in loose:
            self._hang([] if word in self.parents else [word])

    def _hang(self, words: list[int]) -> None:
        """Go down the edges as far as they lead, then one step against them, and so on."""
        parents, children = self.parents, self.children
        parents.update(dict.fromkeys(words))
        while words:
            for word in words:
                for arc in self.outgoing[word]:
                    if (other := arc.dependent) not in parents:
                        parents[other] = word
                        children[word].append((other, arc))
                        words.append(other)
            reached, words = words, []
            for word in reached:
                for arc in self.incoming[word]:
                    if (other := arc.head) not in parents:
                        parents[other] = word
                        children[word].append((other, arc))
                        words.append(other)

    def _reach(self, word: int) -> int:
        words = [word]
        for each in words:
            words += {arc.dependent for arc in self.outgoing[each]}.difference(words)
            if len(words) > _MAX_REACH:
                break
        return len(words)

    def below(self, word: int) -> list[int]:
        """The word and all under it."""
        words = [word]
        for parent in words:
            words += [child for child, _ in self.children[parent]]
        return words
