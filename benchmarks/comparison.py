"""Every system on the same texts, in turns, each time in a new process."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import srsly
from typer import Option

from benchmarks import arithmetic, inputs, systems, tables
from benchmarks.systems import EN_CHATS, FEW_SENTENCES, SENTENCES, SUPAR, ZH_CHATS, System
from spacy_sdp import SdpError

Count = Annotated[int, Option(min=1)]
Supar = Annotated[Path | None, Option(help="The Python of an environment with SuPar 1.1.4.")]

_N_TRAINING = 200


def compare(
    graphs: Path,
    zh_chats: Annotated[Path | None, Option(help="Also zh_dialogue, on these.")] = None,
    en_chats: Annotated[Path | None, Option(help="Also en_dialogue, on these.")] = None,
    supar: Supar = None,
    trf: Annotated[bool, Option(help="Also en_dm_trf and en_core_web_trf.")] = False,
    only: Annotated[list[str] | None, Option(help="Only this system. May be repeated.")] = None,
    n_sentences: Count = 500,
    n_trf_sentences: Count = 64,
    n_chats: Count = 64,
    n_runs: Count = 3,
) -> None:
    """Time a first pass of parsing, and print the tables in Markdown."""
    paths = {SENTENCES: graphs, FEW_SENTENCES: graphs if trf else None}
    paths |= {ZH_CHATS: zh_chats, EN_CHATS: en_chats}
    chosen = _choose([kind for kind, path in paths.items() if path], bool(supar), only or [])
    with TemporaryDirectory() as name:
        files = {each.inputs: Path(name, f"{each.inputs}.json") for each in chosen}
        texts = {}
        for kind, file in files.items():
            path = paths[kind] or graphs
            if lang := {ZH_CHATS: "zh", EN_CHATS: "en"}.get(kind):
                texts[kind] = inputs.chats(path, n_chats, lang)
            else:
                count = n_sentences if kind == SENTENCES else n_trf_sentences
                texts[kind] = inputs.sentences(path, count, file.with_suffix(".conllu"))
            srsly.write_json(file, texts[kind])
        if supar and any(each.name == SUPAR for each in chosen):
            inputs.write_training(graphs, _N_TRAINING, Path(name, "train.conllu"))
            systems.run(systems.supar_command(supar, "build", Path(name)))
        commands = {each: systems.parse_command(each, files[each.inputs], supar) for each in chosen}
        runs = systems.take_turns(commands, n_runs)
    _show([tables.Result(each, texts[each.inputs], runs[each]) for each in chosen], texts)


def train(
    graphs: Path, supar: Supar = None, n_sentences: Count = _N_TRAINING, n_runs: Count = 3
) -> None:
    """Time training, and print the table in Markdown."""
    with TemporaryDirectory() as name:
        inputs.write_training(graphs, n_sentences, Path(name, "train.conllu"))
        runs = systems.take_turns(systems.train_commands(Path(name), supar), n_runs)
    print(tables.training(runs))


def _choose(kinds: list[str], has_supar: bool, names: list[str]) -> list[System]:
    """The systems that are named, or all, of those that have what they need."""
    ready = [each for each in systems.parsers() if each.inputs in kinds]
    ready = [each for each in ready if has_supar or each.name != SUPAR]
    known = list(dict.fromkeys(each.name for each in ready))
    if unknown := [name for name in names if name not in known]:
        raise SdpError(
            f"Can't run '{unknown[0]}'. With these options, --only takes {', '.join(known)}."
        )
    return [each for each in ready if each.name in (names or known)]


def _show(results: list[tables.Result], texts: Mapping[str, inputs.Inputs]) -> None:
    ours = [each for each in results if each.system.is_ours]
    _print([tables.sizes(texts), tables.speeds(results), tables.ratios(results)])
    _print([tables.stages(results), tables.facts(ours)])
    if ours:
        pipelines = {each.system.name: each.inputs for each in ours}
        counts = {name: arithmetic.per_word(name, own) for name, own in pipelines.items()}
        _print([tables.limits(ours, counts, arithmetic.matrix_speeds())])


def _print(blocks: Iterable[str]) -> None:
    for block in filter(None, blocks):
        print(block, end="\n\n", flush=True)
