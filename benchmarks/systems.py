"""The systems, and how to run each in a new process."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import torch

from benchmarks.timing import Figures
from spacy_sdp import SdpError
from spacy_sdp.ml.precision import has_bfloat16

Key = TypeVar("Key")
Command = Sequence[str | Path]

SUPAR = "SuPar"
SENTENCES, FEW_SENTENCES = "Sentences", "Sentences, fewer"
ZH_CHATS, EN_CHATS = "Chinese chats", "English chats"
_OPTIONS: dict[str, dict[str, Any]] = {  # for `load`, by variant
    "": {},
    "parser": {"enable": ["tok2vec", "parser"]},
    "fast": {"fast": True},
}


class System(NamedTuple):
    inputs: str
    name: str
    variant: str = ""

    @property
    def label(self) -> str:
        name = self.name if self.name == SUPAR else f"`{self.name}`"
        return f"{name}, {self.variant}" if self.variant else name

    @property
    def is_ours(self) -> bool:
        return self.name != SUPAR and "_core_" not in self.name


def parsers() -> list[System]:
    """Each of ours is compared with the others that have its inputs."""
    return [
        System(SENTENCES, "en_dm"),
        System(SENTENCES, "en_core_web_sm", "parser"),
        System(SENTENCES, SUPAR),
        System(ZH_CHATS, "zh_dialogue"),
        System(ZH_CHATS, "zh_core_web_sm", "parser"),
        System(EN_CHATS, "en_dialogue"),
        System(EN_CHATS, "en_core_web_sm", "parser"),
        System(FEW_SENTENCES, "en_dm_trf"),
        System(FEW_SENTENCES, "en_dm_trf", "fast"),
        System(FEW_SENTENCES, "en_core_web_trf"),
    ]


def parse_command(system: System, inputs: Path, supar: Path | None) -> Command:
    if supar and system.name == SUPAR:
        return supar_command(supar, "parse", inputs)
    return _spacy_command("parse", inputs, system.name, json.dumps(_OPTIONS[system.variant]))


def train_commands(folder: Path, supar: Path | None) -> dict[str, Command]:
    commands = {"`configs/en_dm.cfg`": _spacy_command("train", folder, "{}")}
    if has_bfloat16(torch.device("cpu")):
        mixed = json.dumps({"components.semantic_parser.model.mixed_precision": True})
        commands["The same in mixed precision"] = _spacy_command("train", folder, mixed)
    return commands | ({SUPAR: supar_command(supar, "train", folder)} if supar else {})


def supar_command(python: Path, step: str, path: Path) -> Command:
    return [python, "-m", "benchmarks.with_supar", step, path]


def take_turns(commands: Mapping[Key, Command], n_runs: int) -> dict[Key, list[Figures]]:
    """Every run's figures. Systems take turns, so that a machine's slow spells hit them all."""
    rounds = [[run(command) for command in commands.values()] for _ in range(n_runs)]
    return {key: runs for key, *runs in zip(commands, *rounds, strict=True)}


def run(command: Command) -> Figures:
    start = time.time()
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        raise SdpError(f"{' '.join(map(str, command))} failed:\n{process.stderr[-2000:]}")
    figures = json.loads(process.stdout.splitlines()[-1])
    if "ready" in figures:
        figures["ready"] -= start
    return figures


def _spacy_command(*arguments: str | Path) -> Command:
    return [sys.executable, "-m", "benchmarks.with_spacy", *arguments]
