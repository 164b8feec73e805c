"""How time and memory grow with the corpus, and with the turns of one dialogue."""

import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx

import spacy_sdp
from benchmarks.timing import to_megabytes
from spacy_sdp import SdpError
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.files import text as raw_text


def scale(
    text: Path,
    chats: Path,
    n_documents: int = 2000,
    n_turns: int = 500,
    pipeline: str = "zh_dialogue",
) -> None:
    """Parse so many documents of raw text, and a dialogue of so many turns, then ten times each."""
    print("| Input | Seconds | Peak memory |\n| --- | --- | --- |")
    for count in (1, n_documents, 10 * n_documents):
        seconds, megabytes = _parse_documents(list(islice(cycle(raw_text.read(text)), count)))
        print(f"| {count:,} documents | {seconds:.1f} | {megabytes:,.0f} MB |", flush=True)
    nlp = spacy_sdp.load(pipeline)
    turns = [
        (turn.speaker, turn.text) for chat in dialogue_formats.read(chats) for turn in chat.turns
    ]
    turns = list(islice(cycle(turns), n_turns))
    nlp(spacy_sdp.make_dialogue(nlp, turns))  # to warm up
    for factor in (1, 10):
        start = time.perf_counter()
        nlp(spacy_sdp.make_dialogue(nlp, factor * turns))
        print(f"| A dialogue of {factor * n_turns:,} turns | {time.perf_counter() - start:.2f} | |")


def parse_chats(chats: Path) -> None:
    """Parse a corpus from raw text with zh_dialogue, and count the whole trees in the output."""
    with TemporaryDirectory() as folder:
        output = Path(folder, "trees.conllu")
        seconds, megabytes = _run_command("zh_dialogue", chats, "--raw", "-o", output)
        found = list(dialogue_formats.read(output))
    n_whole, n_turns = sum(map(_is_whole, found)), sum(len(each.turns) for each in found)
    print(f"{n_whole:,} whole trees of {len(found):,} dialogues, with {n_turns:,} turns")
    print(f"{seconds:.0f} s, {n_turns / seconds:,.0f} turns a second, {megabytes:,.0f} MB")


def _is_whole(dialogue: Dialogue) -> bool:
    tree = networkx.DiGraph([arc[:2] for arc in dialogue.arcs])
    tree.add_nodes_from(range(len(dialogue.words)))
    return networkx.is_arborescence(tree)


def _parse_documents(documents: list[str]) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        source = Path(folder, "input.txt")
        source.write_text("".join(" ".join(each.split()) + "\n" for each in documents), "utf-8")
        return _run_command("en_dm", source, "--from", "lines", "-o", source.with_suffix(".conllu"))


def _run_command(*arguments: str | Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of `spacy-sdp parse`."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "spacy_sdp", "parse", *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SdpError("spacy-sdp parse failed.")
    return time.perf_counter() - start, to_megabytes(usage.ru_maxrss)
