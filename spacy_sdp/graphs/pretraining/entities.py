"""Lists of named entities, by type and number of words, since a swap must keep the tree's shape."""

import json
from collections.abc import Iterable
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sdp.core import FormatError
from spacy_sdp.files import read_lines

Name = tuple[str, ...]

_MAX_NAMES = 5000  # in each list that is gathered


class Entities:
    def __init__(self, names: Iterable[tuple[str, Name]], limit: int | None = None) -> None:
        lists: dict[tuple[str, int], dict[Name, None]] = {}
        for label, name in names:
            found = lists.setdefault((label, len(name)), {})
            if limit is None or len(found) < limit:
                found[name] = None
        self._lists = {key: list(found) for key, found in lists.items()}

    @classmethod
    def gather(cls, docs: Iterable[Doc]) -> "Entities":
        return cls(((span.label_, _name(span)) for doc in docs for span in doc.ents), _MAX_NAMES)

    @classmethod
    def read(cls, path: Path, nlp: Language) -> "Entities":
        """From JSON such as `{"PERSON": ["Ada Lovelace"], "GPE": ["Peru"]}`."""
        try:
            lists = json.loads("\n".join(read_lines(path)))
        except json.JSONDecodeError as error:
            raise FormatError(f"not JSON: {error.msg}", path, error.lineno) from None
        if not isinstance(lists, dict) or not all(map(_is_names, lists.values())):
            raise FormatError('expected lists of names by type, as in {"GPE": ["Peru"]}', path)
        texts = ((label, " ".join(name.split())) for label in lists for name in lists[label])
        return cls((label, _name(nlp.make_doc(text))) for label, text in texts)

    def choose(self, entity: Span, rng: Random) -> Name | None:
        """Another name of the same type and length, if there is one."""
        names = self._lists.get((entity.label_, len(entity)), [])
        drawn = rng.sample(names, min(2, len(names)))
        return next((name for name in drawn if name != _name(entity)), None)


def _name(words: Doc | Span) -> Name:
    return tuple(token.text for token in words)


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)
