"""Every system on the same sentences, one after another, each in a new process."""

import json
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly
import torch

from spacy_sdp import SdpError, formats
from spacy_sdp.architectures.precision import has_bfloat16
from spacy_sdp.formats import dialogues

# Sentences of like length make full batches with little padding, as a large corpus would.
_TRAINING_LENGTHS = range(20, 26)


def compare(
    graphs: Path,
    chats: Path,
    supar: Path | None = None,
    n_sentences: int = 500,
    n_training: int = 200,
    n_chats: int = 100,
) -> None:
    """Time parsing and training. SUPAR is the Python of an environment that has SuPar 1.1.4."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        sentences = list(islice(formats.read(graphs), n_sentences))
        formats.write(sentences, folder / "test.conllu")
        alike = (each for each in formats.read(graphs) if len(each.words) in _TRAINING_LENGTHS)
        formats.write(islice(alike, n_training), folder / "train.conllu")
        srsly.write_json(folder / "en.json", [sentence.text for sentence in sentences])
        found = islice(dialogues.read(chats), n_chats)
        srsly.write_json(folder / "zh.json", ["\n".join(t.text for t in d.turns) for d in found])

        with_spacy = [sys.executable, "-m", "benchmarks.with_spacy"]
        with_supar = [str(supar), "-m", "benchmarks.with_supar"]
        print("| Training | Words a second | Peak memory |\n| --- | --- | --- |")
        precisions = ["full", "mixed"] if has_bfloat16(torch.device("cpu")) else ["full"]
        for precision in precisions:
            _show(f"en_dm, {precision} precision", [*with_spacy, "train", name, precision])
        if supar:
            _show("SuPar", [*with_supar, "train", name])
        print("\n| Parsing | Words a second | One input | Start-up | Peak memory |")
        print("| --- " * 5 + "|")
        for own, spacys in (("en_dm", "en_core_web_sm"), ("zh_dialogue", "zh_core_web_sm")):
            for precision in precisions:
                _show(f"{own}, {precision} precision", [*with_spacy, "parse", name, own, precision])
            _show(spacys, [*with_spacy, "parse", name, spacys])
        if supar:
            _show("SuPar", [*with_supar, "parse", name])


def _show(system: str, command: list[str]) -> None:
    start = time.time()
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        raise SdpError(f"{system} failed:\n{process.stderr[-2000:]}")
    figures = json.loads(process.stdout.splitlines()[-1])
    cells = [system, f"{figures['speed']:,.0f}"]
    if "ready" in figures:
        cells += f"{1000 * figures['latency']:.1f} ms", f"{figures['ready'] - start:.1f} s"
    print("|", " | ".join([*cells, f"{figures['megabytes']:,.0f} MB"]), "|", flush=True)
