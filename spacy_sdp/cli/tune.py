"""`spacy-sdp train --base`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.cli import inputs
from spacy_sdp.cli.dialogue_job import DialogueJob
from spacy_sdp.cli.gold import holds_dialogues
from spacy_sdp.cli.graph_job import GraphJob, find_parsers
from spacy_sdp.cli.messages import say
from spacy_sdp.core import SdpError
from spacy_sdp.dialogues.parser.component import find_dialogue_parsers
from spacy_sdp.files import StrPath, corpus_files, suffix
from spacy_sdp.jobs.documents import make_doc
from spacy_sdp.pipelines import load
from spacy_sdp.review.checking import refuse_slips
from spacy_sdp.training.configs import Overrides
from spacy_sdp.training.tuning.course import Course
from spacy_sdp.training.tuning.dialogues import DialogueCourse
from spacy_sdp.training.tuning.graphs import GraphCourse
from spacy_sdp.training.tuning.recipe import read_examples, tune


def train_from_base(
    gold: Path,
    output: Path,
    base: str,
    *,
    dev: Path | None,
    raw: Path | None,
    overrides: Overrides,
    graph_key: str | None = None,
) -> None:
    """Whatever is in `output` is replaced, once the new pipeline is complete."""
    for path in filter(None, (gold, dev)):
        path.stat()
    has_dialogues = holds_dialogues(gold)
    for path in (each for given in (gold, dev) if given for each in corpus_files(given)):
        if suffix(path) == ".conllu" and Path(path).is_file():  # a pipe can be read only once
            refuse_slips(path)
    raw_paths = inputs.find_paths(str(raw), "-") if raw else []
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as folder:
        nlp = load(base)
        course = _dialogues(nlp, base) if has_dialogues else _graphs(nlp, base, graph_key)
        examples = read_examples(course, gold)
        held_out = read_examples(course, dev) if dev else None
        texts = _read_raw(course, raw_paths) if raw else None
        comparison = tune(course, examples, held_out, texts, overrides, partial(print, flush=True))
        if graph_key and isinstance(course, GraphCourse):
            course.parser.graph_key = graph_key
        _describe(nlp)
        nlp.to_disk(draft := Path(folder, "pipeline"))
        if output.is_dir():
            output.rename(Path(folder, "replaced"))
        draft.rename(output)
    print(f"The pipeline is in {output}\n")
    too_few = f"There are too few {course.unit}s to hold any out. To get a score, give --dev."
    print(*comparison.lines() if comparison else [too_few], sep="\n")


def _dialogues(nlp: Language, base: str) -> Course:
    if parsers := find_dialogue_parsers(nlp):
        return DialogueCourse(nlp, parsers[0])
    raise SdpError(f"The gold has dialogues, and {base} has no dialogue_parser.")


def _graphs(nlp: Language, base: str, graph_key: str | None) -> Course:
    parsers = find_parsers(nlp)
    if not parsers:
        raise SdpError(f"The gold has graphs, and {base} has no semantic_parser.")
    chosen = [each for each in parsers if len(parsers) == 1 or each.graph_key == graph_key]
    if not chosen:
        keys = ", ".join(each.graph_key for each in parsers)
        raise SdpError(f"Choose the parser to train with --graph-key: {keys}")
    return GraphCourse(nlp, chosen[0])


def _read_raw(course: Course, paths: list[StrPath]) -> Iterator[Doc]:
    reader: inputs.Reader = DialogueJob("-", "conllu")
    if isinstance(course, GraphCourse):
        reader = GraphJob(course.nlp, "-", "conllu", course.parser.graph_key)
    for path in reader.gather(paths):
        entries = reader.read(path, None, raw=False, skip=lambda error: say("Skipped", error))
        yield from (make_doc(course.nlp, content) for content, _ in entries)


def _describe(nlp: Language) -> None:
    """The base's name and scores would be untrue of the new pipeline."""
    meta = nlp.meta
    meta["description"] = f"Trained further from {nlp.lang}_{meta['name']} {meta['version']}."
    meta["name"] = meta["name"].removesuffix("_tuned") + "_tuned"
    meta.pop("performance", None)
