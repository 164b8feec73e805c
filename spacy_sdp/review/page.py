"""The editor: one page with its script, its style and the items, which fetches nothing."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import asdict
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from spacy_sdp.dialogues import Dialogue
from spacy_sdp.drawing.figure import printable
from spacy_sdp.files import StrPath, atomic_output, input_name, tables
from spacy_sdp.files.spelling import Speller, respelling, standard
from spacy_sdp.review.formalism import Formalism
from spacy_sdp.review.items import Item

# Each comes after those that it imports. In the page they share one scope.
_MODULES = ("graph", "tree", "conllu", "work", "layout", "drawing", "picker", "editor", "controls")
_MODULE_SYNTAX = re.compile(r"^import .*\n|^export ", re.MULTILINE)


def write_page(items: Iterable[Item], formalism: Formalism, path: StrPath) -> None:
    name = "review" if path == "-" else Path(input_name(path).removesuffix(".gz")).stem
    with atomic_output(path) as output, respelling("CoNLL-U", standard) as spell:
        described = [_describe(item, spell, path) for item in items]
        data = {
            "id": _digest(json.dumps([name, described])),  # under which the browser keeps the work
            "file": f"{name}.conllu",
            "formalism": asdict(formalism) | {"labels": list(formalism.labels.items())},
            "items": described,
        }
        script = "".join(_MODULE_SYNTAX.sub("", _asset(f"{each}.js")) for each in _MODULES)
        page = Template(_asset("page.html")).substitute(
            title=escape(name),
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
            script=script,
            script_digest=_digest(script),
            style=_asset("style.css"),
        )
        output.write(page)


def _describe(item: Item, spell: Speller, path: StrPath) -> dict[str, Any]:
    """An `Item` of `editor/types.d.ts`."""
    parse = item.parse
    tables.check_labels(parse.arcs, path, "CoNLL-U")
    if isinstance(parse, Dialogue):
        placed = list(zip(parse.turns, parse.ranges, strict=True))
        turns = [
            (printable(f"{number} {turn.speaker or ''}"), words.start, words.stop)
            for number, (turn, words) in enumerate(placed)
        ]
        edus = [words.start + edu for turn, words in placed for edu in turn.edus or []]
        unlinked = set(parse.turn_roots).difference(arc.dependent for arc in parse.arcs)
        tops = sorted(unlinked)
    else:
        turns, edus, tops = [("", 0, len(parse.words))], [], parse.tops
    edges = [arc._asdict() for arc in parse.arcs]
    return {
        "id": printable(parse.id or ""),
        "lines": item.lines(spell),
        "words": list(map(printable, item.words)),
        "turns": [dict(zip(("caption", "start", "end"), turn, strict=True)) for turn in turns],
        "parse": {"edges": edges, "tops": tops, "edus": edus, "done": item.is_finished},
    }


def _asset(name: str) -> str:
    return files(__package__).joinpath("editor", name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return b64encode(hashlib.sha256(text.encode()).digest()).decode()
