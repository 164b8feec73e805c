"""The gold files of CaRB and BenchIE, and the facts that `spacy-sdp parse` writes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files import StrPath, input_name, read_lines
from spacy_sdp.files.detection import detect as detect_graphs
from spacy_sdp.files.json_values import read_values
from spacy_sdp.files.lines import peek_lines
from spacy_sdp.graphs.facts.benchmarks import Extraction, Wording

Benchmark = Literal["carb", "benchie"]

_ARROW = " --> "
_CLUSTER = re.compile(r"\d+\s*-->\s*Cluster \d+:")


def detect(path: StrPath) -> Benchmark | None:
    """A row of CaRB's gold starts with a whole sentence, as no graph's or dialogue's row does."""
    if (str(path) != "-" and not Path(path).is_file()) or detect_graphs(path) != "text":
        return None
    first = next(filter(str.strip, peek_lines(path)), "")
    cells = first.split("\t")
    if first.startswith("sent_id:") and len(cells) == 2:
        return "benchie"
    is_sentence = len(cells) > 2 and len(cells[0].split()) > 1 and not first.startswith(("#", "{"))
    return (
        "carb" if is_sentence and not set(cells[2].split()).isdisjoint(cells[0].split()) else None
    )


def sentence_key(sentence: str) -> str:
    """Sentences are told apart by their letters and digits alone."""
    return "".join(filter(str.isalnum, sentence))


def read_carb(path: StrPath) -> dict[str, list[Extraction]]:
    gold = defaultdict(list)
    for number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            cells = [cell.strip() for cell in line.strip().split("\t")]
            if len(cells) < 2:
                cause = "expected a sentence, a relation and arguments, set apart by tabs"
                raise FormatError(cause, input_name(path), number)
            subject, *rest = [cell for cell in cells[2:] if "C: " not in cell] or [""]
            gold[cells[0]].append(Extraction(subject, cells[1], " ".join(rest)))
    return dict(gold)


def read_benchie(path: StrPath) -> dict[str, list[list[Wording]]]:
    gold: dict[str, list[list[Wording]]] = {}
    facts = None
    for number, line in enumerate(map(str.strip, read_lines(path)), start=1):
        if line.startswith("sent_id:"):
            facts = gold.setdefault(line.partition("\t")[2].strip(), [])
        elif facts is not None and _CLUSTER.fullmatch(line):
            facts.append([])
        elif facts and line.count(_ARROW) == 2:
            subject, relation, target = map(_slot_pattern, line.split(_ARROW))
            facts[-1].append((subject, relation, target))
        elif line:
            cause = "expected sent_id:N, a cluster, or subject --> relation --> object"
            raise FormatError(cause, input_name(path), number)
    return gold


def _slot_pattern(slot: str) -> re.Pattern[str]:
    """Words in square brackets may be left out together. A stray bracket is ignored."""
    pattern = ""
    for group, word in re.findall(r"(\S*\[[^][]*\]\S*)|(\S+)", slot):
        words = re.sub(r"[][]", "", group or word).split()
        text = "".join(f"{re.escape(each)} " for each in words)
        pattern += f"(?:{text})?" if group else text
    return re.compile(pattern)


def read_extractions(path: StrPath, sentences: Iterable[str]) -> dict[str, list[Extraction]]:
    """From the JSON Lines of `--extract facts` or `--extract triples`, by the gold's sentences.

    A row's sentence may be only part of one, since a pipeline splits sentences itself.
    """
    keys = {sentence_key(sentence): sentence for sentence in sentences}
    found: dict[str, list[Extraction]] = defaultdict(list)
    n_others = 0
    for number, row in read_values(path):
        try:
            key, extraction = sentence_key(row["sentence"]), to_extraction(row)
        except (KeyError, TypeError, AttributeError, ValueError):
            cause = "expected a fact with a sentence, a subject, a relation and an object"
            raise FormatError(cause, input_name(path), number) from None
        if sentence := keys.get(key) or next((s for k, s in keys.items() if key in k), None):
            found[sentence].append(extraction)
        else:
            n_others += 1
    if n_others:
        warn(f"{input_name(path)}: facts of sentences that the gold lacks: {n_others:,}")
    return found


def to_extraction(row: dict[str, Any]) -> Extraction:
    """An argument that holds the object isn't said twice."""
    at = row.get("object_start")
    further = (a for a in row.get("arguments", ()) if at is None or not a["start"] <= at < a["end"])
    target = " ".join([row["object"] or "", *(each["text"] for each in further)])
    relation = row["relation"] if "relation" in row else row["predicate"]
    slots = (slot.strip() for slot in (row["subject"] or "", relation, target))
    return Extraction(*slots, float(row.get("score", 1)))  # type: ignore[call-arg, arg-type]
