"""The labels of a formalism, and the graphs or trees that it allows."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Self

from spacy.language import Language

from spacy_sdp.core import SdpError
from spacy_sdp.core.schemes import GUM, Scheme, find_scheme
from spacy_sdp.dialogues.parser.component import DialogueParser
from spacy_sdp.graphs.parser.component import SemanticParser

# A parser also takes a label for unique if it has merely seldom seen it twice.
_SLOT = re.compile(r"(\w+_)?ARG\d|BV")


@dataclass
class Formalism:
    """The defaults are for one that isn't known."""

    has_turns: bool
    labels: dict[str, str] = field(default_factory=dict)  # with their meanings, if known
    more_labels: str = ""  # a pattern
    slots: list[str] = field(default_factory=list)  # the labels that a head has at most once
    allows_cycles: bool = False
    several_tops: bool = True  # in a sentence, or roots in a turn
    relations: list[str] = field(default_factory=list)  # the labels that join EDUs
    links_ahead: bool = True  # whether a turn may hang from a later one

    def knows(self, label: str) -> bool:
        return label in self.labels or bool(label and re.fullmatch(self.more_labels, label))

    @classmethod
    def of_scheme(cls, scheme: Scheme) -> Self:
        labels = _explained([], scheme)
        if scheme.relations:
            is_free = scheme is GUM
            relations = list(scheme.relations)
            return cls(True, labels, several_tops=is_free, relations=relations, links_ahead=is_free)
        return cls(False, labels, scheme.more_labels, _slots(labels))

    @classmethod
    def of_pipeline(cls, nlp: Language, has_turns: bool, graph_key: str | None = None) -> Self:
        for name, pipe in nlp.pipeline:
            if has_turns and isinstance(pipe, DialogueParser):
                scheme = find_scheme(pipe.scheme)
                unseen = (r for r in (scheme.relations if scheme else ()) if r not in pipe.labels)
                model = nlp.get_pipe_config(name)["model"]
                return cls(
                    has_turns,
                    _explained(pipe.labels, scheme),
                    # A model that scores replies gives a turn one root, whatever its unit.
                    several_tops=pipe.unit != "turn" and "reply_window" not in model,
                    relations=list(dict.fromkeys([*pipe.discourse_labels, *unseen])),
                    links_ahead=bool(model.get("link_ahead")),
                )
            if (
                not has_turns
                and isinstance(pipe, SemanticParser)
                and graph_key in (None, pipe.graph_key)
            ):
                scheme = find_scheme(pipe.scheme)
                return cls(
                    has_turns,
                    _explained(pipe.labels, scheme),
                    scheme.more_labels if scheme else "",
                    _slots(pipe.cfg.get("unique_labels", [])),
                    pipe.allow_cycles,
                    pipe.cfg.get("several_tops", True),
                )
        needed = "dialogue_parser" if has_turns else "semantic_parser"
        raise SdpError(f"{'dialogues' if has_turns else 'graphs'} need a pipeline with a {needed}")


def _explained(labels: Collection[str], scheme: Scheme | None) -> dict[str, str]:
    """The scheme's labels, and any others. A root has no arc, and so no label to choose."""
    explained = {**(scheme.glossary if scheme else {})}
    explained.pop("root", None)
    return explained | {label: "" for label in labels if label not in explained}


def _slots(labels: Iterable[str]) -> list[str]:
    return list(filter(_SLOT.fullmatch, labels))
