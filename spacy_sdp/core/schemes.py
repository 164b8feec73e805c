"""Label schemes. A parser carries its own, and names it in what it annotates."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from spacy_sdp.core import glossaries
from spacy_sdp.core.errors import SdpError, warn


@dataclass(frozen=True)
class Scheme:
    """A set of labels with their meanings."""

    name: str
    glossary: Mapping[str, str] = field(repr=False)
    more_labels: str = ""  # a pattern of those that the glossary leaves out
    relations: tuple[str, ...] = ()  # the labels that join EDUs
    default_relation: str = ""

    def foreign(self, labels: Iterable[str]) -> list[str]:
        """The labels that aren't this scheme's."""
        unlisted = set(labels).difference(self.glossary)
        return sorted(label for label in unlisted if not re.fullmatch(self.more_labels, label))


# SemEval's DM has a few more labels than Redwoods', and one for every conjunction.
DM = Scheme("dm", glossaries.DM, r"_\S+_c|comp(_\w+)?|than|temp|unspec_manner|compound_name|root")
# In table 4 of Jiang et al. (2023), the 21 syntactic labels come first.
CDDT = Scheme("cddt", glossaries.CDDT, "", tuple(glossaries.CDDT)[21:], "elbr")
_RST = tuple(label for label in glossaries.GUM if "-" in label)
GUM = Scheme("gum", glossaries.GUM, "", _RST, "elaboration-additional")
# Universal Dependencies inside an EDU, and CDDT's relations outside. `expl` is UD's.
_SYNTAX = {label: meaning for label, meaning in glossaries.GUM.items() if label not in _RST}
_SHARED = {label: CDDT.glossary[label] for label in CDDT.relations if label not in _SYNTAX}
_SHARED["same-unit"] = GUM.glossary["same-unit"]
UD_CDDT = Scheme("ud-cddt", _SYNTAX | _SHARED, "", tuple(_SHARED), "elbr")
SCHEMES = {scheme.name: scheme for scheme in (DM, CDDT, GUM, UD_CDDT)}
_ALIASES = {"en_dm": "dm", "zh_dialogue": "cddt", "dialogue": "cddt", "en_dialogue": "ud-cddt"}


def find_scheme(name: str | None) -> Scheme | None:
    return SCHEMES.get(_ALIASES.get(name, name)) if name else None


def require_scheme(name: str) -> Scheme:
    if scheme := find_scheme(name):
        return scheme
    raise SdpError(f"There is no scheme {name!r}. Choose from {', '.join(SCHEMES)}.")


def recognize(
    labels: Iterable[str], candidates: Sequence[Scheme], tolerance: float = 1.0
) -> Scheme | None:
    """The scheme of data that names none, as a corpus file doesn't.

    It is the first candidate that lacks the fewest labels, if their share is within the tolerance.
    """
    found = set(labels)
    nearest = min(candidates, key=lambda scheme: len(scheme.foreign(found)))
    return nearest if len(nearest.foreign(found)) <= tolerance * len(found) else None


def explain(label: str, scheme: str) -> str | None:
    """The meaning of a label in `dm`, `cddt`, `ud-cddt` or `gum`, or else None and a warning."""
    if label not in (glossary := require_scheme(scheme).glossary):
        warn(f"The scheme {scheme!r} has no label {label!r}.")
    return glossary.get(label)
