"""Every system on the same sentences, in turns, each time in a new process."""

import json
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import srsly
import torch
import typer

from spacy_sdp import SdpError
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.graphs import formats as graph_formats
from spacy_sdp.ml.precision import has_bfloat16

Commands = dict[str, list[str]]  # by system

# Sentences of like length make full batches with little padding, as a large corpus would.
_TRAINING_LENGTHS = range(20, 26)


def compare(
    graphs: Path,
    chats: Path,
    supar: Path | None = None,
    n_sentences: int = 500,
    n_training: int = 200,
    n_chats: int = 100,
    n_runs: Annotated[int, typer.Option(min=1)] = 3,
    trf: Annotated[bool, typer.Option(help="Also en_dm_trf and en_core_web_trf.")] = False,
    en_chats: Annotated[Path | None, typer.Option(help="Also en_dialogue, on these.")] = None,
) -> None:
    """Time parsing and training. SUPAR is the Python of an environment that has SuPar 1.1.4."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        sentences = list(islice(graph_formats.read(graphs), n_sentences))
        graph_formats.write(sentences, folder / "test.conllu")
        alike = (
            each for each in graph_formats.read(graphs) if len(each.words) in _TRAINING_LENGTHS
        )
        graph_formats.write(islice(alike, n_training), folder / "train.conllu")
        srsly.write_json(folder / "en.json", [sentence.text for sentence in sentences])
        for own, path in {"zh": chats, "en-chats": en_chats}.items():
            found = islice(dialogue_formats.read(path), n_chats) if path else []
            texts = ["\n".join(turn.text for turn in dialogue.turns) for dialogue in found]
            srsly.write_json(folder / f"{own}.json", texts)

        more = ["en_dialogue"] * bool(en_chats) + ["en_dm_trf", "en_core_web_trf"] * trf
        training, parsing = _commands(name, supar, more)
        print("| Training | Words a second | Range | Peak memory |\n" + "| --- " * 4 + "|")
        _show(training, n_runs)
        print("\n| Parsing | Words a second | Range | One input | Start-up | Peak memory |")
        print("| --- " * 6 + "|")
        _show(parsing, n_runs)


def _commands(folder: str, supar: Path | None, more: list[str]) -> tuple[Commands, Commands]:
    """Those that train, and those that parse."""
    train, parse = (
        [sys.executable, "-m", "benchmarks.with_spacy", step, folder] for step in ("train", "parse")
    )
    precisions = ["full", "mixed"] if has_bfloat16(torch.device("cpu")) else ["full"]
    training = {f"en_dm, {p} precision": [*train, p] for p in precisions}
    parsing: Commands = {}
    for own, spacys in (("en_dm", "en_core_web_sm"), ("zh_dialogue", "zh_core_web_sm")):
        parsing |= {f"{own}, {p} precision": [*parse, own, p] for p in precisions}
        parsing[spacys] = [*parse, spacys]
    parsing |= {name: [*parse, name] for name in more}
    if supar:
        training["SuPar"] = [str(supar), "-m", "benchmarks.with_supar", "train", folder]
        parsing["SuPar"] = [str(supar), "-m", "benchmarks.with_supar", "parse", folder]
    return training, parsing


def _show(commands: Commands, n_runs: int) -> None:
    """Print each system's medians. They take turns, so that a machine's slow spells hit all."""
    rounds = [[_measure(*each) for each in commands.items()] for _ in range(n_runs)]
    for system, *runs in zip(commands, *rounds, strict=True):
        figures = {key: median(run[key] for run in runs) for key in runs[0]}
        speeds = [run["speed"] for run in runs]
        cells = [system, f"{figures['speed']:,.0f}", f"{min(speeds):,.0f} to {max(speeds):,.0f}"]
        if "ready" in figures:
            cells += f"{1000 * figures['latency']:.1f} ms", f"{figures['ready']:.1f} s"
        print("|", " | ".join([*cells, f"{figures['megabytes']:,.0f} MB"]), "|", flush=True)


def _measure(system: str, command: list[str]) -> dict[str, float]:
    start = time.time()
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        raise SdpError(f"{system} failed:\n{process.stderr[-2000:]}")
    figures = json.loads(process.stdout.splitlines()[-1])
    if "ready" in figures:
        figures["ready"] -= start
    return figures
