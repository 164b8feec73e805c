"""Checking gold files: what they hold, and what would mislead training."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from spacy.language import Language

from spacy_sdp.core import FormatError, SdpError
from spacy_sdp.core.schemes import GUM, SCHEMES, find_scheme
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues.adapting import needs_mapping
from spacy_sdp.dialogues.formats import gather
from spacy_sdp.dialogues.parser.component import find_dialogue_parsers
from spacy_sdp.files import StrPath, reviewed
from spacy_sdp.pipelines import load
from spacy_sdp.review.faults import Fault, Kind, graph_faults, split_faults, tree_faults
from spacy_sdp.review.formalism import Formalism
from spacy_sdp.review.items import Item, letters
from spacy_sdp.review.reading import Origin, read_finished, read_items
from spacy_sdp.review.slips import label_slip, slips
from spacy_sdp.review.typos import RARE, find_typos

_HAN = re.compile("[\u3400-\u9fff]")
_SAMPLE_SIZE = 200  # items, which tell the scheme and the language
_MIN_KNOWN = 0.7  # of the edges' labels, for a formalism to be the gold's


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    findings: dict[Kind, list[str]] = field(default_factory=lambda: defaultdict(list))
    tokenizer: str = ""
    knows_formalism: bool = False

    @property
    def errors(self) -> list[Kind]:
        """In an unknown formalism, a cycle or an odd label may well be right."""
        kinds = [Kind.UNREADABLE, Kind.MALFORMED]
        kinds += [Kind.CYCLE, Kind.MISTYPED] if self.knows_formalism else []
        return [kind for kind in kinds if self.findings.get(kind)]


def check(paths: Sequence[StrPath], base: str | None, graph_key: str | None = None) -> Report:
    """Judge by the `base` pipeline or, without one, by the scheme that the labels suggest."""
    report = Report()
    gold = _read_gold(gather(paths), graph_key, report)
    if not (sample := list(islice(gold, _SAMPLE_SIZE))):
        return report
    items = [item for item, _ in sample]
    has_turns = isinstance(items[0].parse, Dialogue)
    report.tokenizer = base or _guess_tokenizer(items)
    nlp = load(report.tokenizer)
    formalism = _choose_formalism(items, has_turns, nlp if base else None, graph_key)
    report.knows_formalism = bool(formalism.labels)

    uses: dict[str, list[str]] = defaultdict(list)  # of the labels that the formalism lacks
    texts: dict[int, str] = {}
    for item, origin in chain(sample, gold):
        if isinstance(item.parse, Dialogue) != has_turns:
            raise SdpError(f"{origin.file}: graphs and dialogues can't be trained on together")
        _count(item, report)
        for kind, word, message in sorted(_faults(item, formalism, nlp), key=lambda f: f.word):
            report.findings[kind].append(f"{origin.place(word)}: {message}")
        for arc in item.parse.arcs:
            if not (formalism.knows(arc.label) or (item.source and label_slip(arc.label))):
                uses[arc.label].append(origin.place(arc.dependent))
        if (text := hash(letters(item.words))) in texts:
            report.findings[Kind.REPEATED].append(f"{origin.place()}: as at {texts[text]}")
        texts.setdefault(text, origin.place())
    _judge_labels(uses, formalism, report)
    return report


def refuse_slips(path: StrPath) -> None:
    """Raise at the first label of a finished item that training would take for a new one."""
    for item, origin in read_finished(path):
        for arc in item.parse.arcs:
            if message := label_slip(arc.label):
                raise SdpError(f"{origin.place(arc.dependent)}: {message}")


def _read_gold(
    paths: Iterable[StrPath], graph_key: str | None, report: Report
) -> Iterator[tuple[Item, Origin]]:
    def skip(error: FormatError) -> None:
        report.findings[Kind.UNREADABLE].append(str(error))

    def skip_draft(error: FormatError) -> None:
        report.findings[Kind.UNFINISHED].append(str(error))

    for path in paths:
        try:
            for item, origin in read_items(path, skip, skip_draft, graph_key=graph_key):
                if item.is_finished:
                    yield item, origin
                else:
                    start = " ".join(item.words[:8]) + " …" * (len(item.words) > 8)
                    if remark := item.source and reviewed.unclear_mark(item.source):
                        start += f" ({remark})"
                    report.findings[Kind.UNFINISHED].append(f"{origin.place()}: {start}")
        except FormatError as error:
            skip(error)


def _guess_tokenizer(items: Sequence[Item]) -> str:
    words = [word for item in items for word in item.words]
    return "zh_dialogue" if 2 * len([*filter(_HAN.search, words)]) > len(words) else "en_dm"


def _choose_formalism(
    items: Sequence[Item], has_turns: bool, base: Language | None, graph_key: str | None
) -> Formalism:
    """A base whose labels are mostly not the gold's says nothing about the gold's formalism."""
    labels = [arc.label for item in items for arc in item.parse.arcs]
    parsers = find_dialogue_parsers(base) if base else []
    if has_turns and any(needs_mapping(labels, find_scheme(each.scheme)) for each in parsers):
        return Formalism.of_scheme(GUM)  # training maps it to the base's

    def n_known(formalism: Formalism) -> int:
        return sum(map(formalism.knows, labels))

    known = (Formalism.of_scheme(s) for s in SCHEMES.values() if bool(s.relations) == has_turns)
    own = [Formalism.of_pipeline(base, has_turns, graph_key)] if base else []
    fitting = (f for f in [*own, max(known, key=n_known)] if n_known(f) >= _MIN_KNOWN * len(labels))
    return next(fitting, Formalism(has_turns))


def _count(item: Item, report: Report) -> None:
    parse = item.parse
    if isinstance(parse, Dialogue):
        n_edus = sum(len(turn.edus or []) for turn in parse.turns)
        report.counts.update(dialogues=1, turns=len(parse.turns), EDUs=n_edus)
    else:
        report.counts.update(sentences=1, tops=len(parse.tops))
    report.counts.update(words=len(item.words), edges=len(parse.arcs))
    report.labels.update(arc.label for arc in parse.arcs)


def _faults(item: Item, formalism: Formalism, nlp: Language) -> Iterator[Fault]:
    yield from slips(item)
    if isinstance(item.parse, Dialogue):
        yield from tree_faults(item.parse, formalism)
    else:
        yield from graph_faults(item.parse, formalism)
    with nlp.memory_zone():
        splits = list(split_faults(item.parse, nlp))
    yield from splits


def _judge_labels(uses: dict[str, list[str]], formalism: Formalism, report: Report) -> None:
    typos = find_typos(report.labels, formalism)
    for label, places in uses.items():
        if label in typos:
            message = f"{label!r}; did you mean {typos[label]!r}?"
            report.findings[Kind.MISTYPED] += (f"{place}: {message}" for place in places)
        elif len(places) <= RARE or formalism.labels:
            new = ", and is not a known label" if formalism.labels else ""
            times = "once" if len(places) == 1 else f"{len(places):,} times"
            report.findings[Kind.RARE].append(f"{places[0]}: {label!r} is used {times}{new}")
